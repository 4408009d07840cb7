import { expect, test } from 'vitest';
import { batches } from '../../common/batches';
import { seededRandom } from '../../common/seeded-random';
import { startClickRecorder } from '../../main/links/clicks';
import { createLink } from '../../main/links/create';
import { sampleAddress } from '../../main/links/sample';
import { unattended } from '../../main/task';
import { ingestLogs } from '../../main/traffic/files/ingest';
import { startRecorder } from '../../main/traffic/recorder';
import { useDatabase } from '../support/database';
import { asLog, FIREFOX, logLine } from '../support/log-lines';
import { scratchFile } from '../support/scratch';

const fixture = useDatabase('standalone');
const visit = (client) => ({ method: 'GET', client, agent: FIREFOX });

test('no command to Redis holds the address behind a click, a view or a line of a log', async () => {
  const { database } = fixture;
  const link = await createLink(database, { url: 'https://example.com/' });
  const { stream } = database.shards()[0];
  const write = stream.write.bind(stream);
  let sent = '';
  stream.write = (chunk, ...rest) => {
    sent += chunk.toString('latin1');
    return write(chunk, ...rest);
  };

  const clicks = startClickRecorder(database);
  clicks.record(link, visit('198.51.100.23'));
  const views = await startRecorder(database, 'blog');
  views.record({ ...visit('198.51.100.24'), time: Math.floor(Date.now() / 1000), target: '/', status: 200 });
  const files = [scratchFile('access.log', asLog([logLine('/a', { client: '198.51.100.25' })]))];
  await Promise.all([
    clicks.close(),
    views.close(),
    ingestLogs(database, { files, site: 'blog' }, unattended),
  ]);

  expect(sent).toContain(database.keys.linkVisitors(link.code));
  expect(sent).not.toContain('198.51.100');
});

test.each([1, 300, 50_000])(
  'the estimate of %i visitors is byte for byte what their addresses give',
  async (count) => {
    const { redis, keys } = fixture.database;
    const random = seededRandom(count);
    const others = (at) =>
      [`2001:db8::${(at + 1).toString(16)}`, `${'é'.repeat(at % 20)}${at}.example`][at % 2];
    const addresses = Array.from({ length: count }, (_, at) => (at % 3 ? sampleAddress(random) : others(at)));
    const link = await createLink(fixture.database, { url: 'https://example.com/' });
    const recorder = startClickRecorder(fixture.database);
    for (const address of addresses) recorder.record(link, visit(address));
    await recorder.close();

    for (const batch of batches(addresses, 1000)) await redis.pfadd('plain', ...batch);
    expect(await redis.getBuffer(keys.linkVisitors(link.code))).toEqual(await redis.getBuffer('plain'));
  },
);
