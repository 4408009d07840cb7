import { describe, expect, test } from 'vitest';
import { unattended } from '../../main/task';
import { ingestLogs } from '../../main/traffic/files/ingest';
import { trafficReport } from '../../main/traffic/report';
import { deleteSite, listSites } from '../../main/traffic/site-list';
import { saveSite } from '../../main/traffic/sites';
import { useDatabase } from '../support/database';
import { asLog, logLine, MAY_17 } from '../support/log-lines';
import { scratchFile } from '../support/scratch';

const fixture = useDatabase();
const ingest = (site, path = '/a') =>
  ingestLogs(
    fixture.database,
    { files: [scratchFile('access.log', asLog([logLine(path)]))], site },
    unattended,
  );
const views = async (site) =>
  (await trafficReport(fixture.database, { site, range: MAY_17, limit: 1 })).totals.views;
const names = async () => (await listSites(fixture.database)).map(({ name }) => name);

describe("a site's record", () => {
  test.each(['{', '[]', '{"version":1,"timeZone":"Mars"}', '{"version":1,"keepDays":"long"}'])(
    'that reads %s is named, breaks no report, and is mended by saving',
    async (record) => {
      const { database } = fixture;
      await Promise.all([ingest('bad'), ingest('good')]);
      await database.redis.hset(database.keys.trafficSites(), 'bad', record);
      const sites = await listSites(database);
      expect(sites.map(({ unreadable }) => unreadable?.problem)).toEqual(['damaged', undefined]);
      expect([await views('bad'), await views('good')]).toEqual([1, 1]);
      await expect(ingest('bad', '/b')).rejects.toThrow(/record is damaged.*bad in traffic:sites/);
      await saveSite(database, { name: 'bad' });
      expect(await ingest('bad', '/b')).toMatchObject({ accepted: 1 });
    },
  );

  test('from a newer Rubric is neither rewritten nor deleted', async () => {
    const { database } = fixture;
    fixture.allowFindings();
    await database.redis.hset(database.keys.trafficSites(), 'blog', '{"version":9}');
    expect(await names()).toEqual(['blog']);
    await expect(saveSite(database, { name: 'blog' })).rejects.toThrow('newer Rubric');
    await expect(deleteSite(database, 'blog')).rejects.toThrow('newer Rubric');
  });
});

test("another program's daily sets are no site, and deleting a site of their name leaves them", async () => {
  const { database } = fixture;
  fixture.allowFindings();
  const sales = database.keys.trafficDaily('sales', '2026:01:31');
  await database.redis.zadd(sales, 3, 'widget', 5, 'gadget');
  expect(await names()).toEqual([]);
  await expect(deleteSite(database, 'sales')).rejects.toThrow('There is no site sales');

  await ingest('sales');
  await deleteSite(database, 'sales');
  expect(await views('sales')).toBe(0);
  expect(await database.redis.zrange(sales, 0, -1)).toEqual(['widget', 'gadget']);
});
