import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readArticle } from '../../main/articles/read-articles';
import { migrate } from '../../main/migrations';
import { unattended } from '../../main/task';
import { openDesk } from '../offline/desk';
import { serveBlog } from '../support/blog';
import { rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { scratchFile } from '../support/scratch';
import { copyReleasedDataFolder, expectReleasedAnswers, loadReleasedDatabase, released } from './released';

const fixture = useDatabase('standalone');
const IMAGE = 'a2c29557708db0106f04f089603338e9ce85671a5642250f66edf3aca8e88e8b.png';
const UNSENT_IMAGE = '52e6943fb11f88e3ef1dec096a8398917f8b33b0d90d6f626d3e474f41fa87d9.png';

async function expectServed() {
  const blog = await serveBlog(fixture.database);
  onTestFinished(blog.close);
  const page = await blog.text('/posts/tides');
  expect(page).toContain('High water at seven.');
  expect(page).toContain('Remark 1');
  expect(page).not.toContain('Remark 2');
  expect((await blog.get('/posts/tide-table')).headers.location).toMatch(/\/posts\/tides$/);
  expect((await blog.get(`/media/${IMAGE}`)).headers['content-type']).toBe('image/png');
  expect((await blog.get('/posts/regatta')).status).toBe(404);
  return blog;
}

describe('a database of 0.1.0', () => {
  it('gives the same answers as it is, on a read-only connection', async () => {
    await loadReleasedDatabase(fixture.database);
    await expectReleasedAnswers(fixture.url, /./, ['--read-only']);
  });

  it('gives the same answers once migrated, which leaves nothing more to migrate', async () => {
    await loadReleasedDatabase(fixture.database);
    await migrate(fixture.database, unattended);
    expect(await migrate(fixture.database, unattended)).toEqual([]);
    await expectReleasedAnswers(fixture.url);
  });

  it('serves its pages, old addresses, images and links, and signs its user in', async () => {
    await loadReleasedDatabase(fixture.database);
    const blog = await expectServed();
    expect((await blog.get('/ferry')).headers.location).toBe('https://example.org/ferry?day=1');
    const body = JSON.stringify({ email: 'links@example.com', password: 'a long password' });
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(`${blog.url}/api/tokens`, { method: 'POST', headers, body });
    expect(await reply.json()).toHaveProperty('token');
  });

  it('knows what it imported and counted, and which imported post was edited', async () => {
    await loadReleasedDatabase(fixture.database);
    expect(await rubricJson(['import', released('wordpress.xml')], fixture)).toMatchObject({
      created: 0,
      updated: 0,
      unchanged: 3,
    });
    const changed = readFileSync(released('wordpress.xml'), 'utf8').replaceAll('Text ', 'New text ');
    const report = await rubricJson(['import', scratchFile('export.xml', changed)], fixture);
    expect(report).toMatchObject({ updated: 2, skipped: [{ reason: expect.stringContaining('edited') }] });

    await rubricJson(['ingest', released('access.log'), '--site', 'shop'], fixture);
    await expectReleasedAnswers(fixture.url, /^top/);
  });
});

it('restores a backup of 0.1.0', async () => {
  await rubricJson(['restore', released('backup.jsonl.gz')], fixture);
  // Its traffic expires at a fixed moment.
  await expectReleasedAnswers(fixture.url, /^(articles|tags|site|comments|users|links list)/);
  await expectServed();
});

it('imports an export of 0.1.0', async () => {
  await rubricJson(['import', released('export')], fixture);
  await expectReleasedAnswers(fixture.url, /^(articles|tags|comments)/);
  await expectServed();
});

it('opens a data folder of 0.1.0 offline, and sends only what was released', async () => {
  await loadReleasedDatabase(fixture.database);
  const computer = await openDesk(fixture.url, { dataFolder: copyReleasedDataFolder(), server: 'local' });
  const { workspace } = computer;
  const bodyHere = async (id) => (await workspace.open(id)).fields.body;
  const bodyStored = async (id) => (await readArticle(fixture.database, id)).body;
  expect(await workspace.drafts.damaged()).toEqual([]);
  expect(await workspace.entries()).toHaveLength(11);
  expect(await workspace.queries.list()).toMatchObject([{ name: 'Boats only' }]);
  expect(await bodyHere('tides')).toContain('High water at seven.');

  await computer.sync();
  expect(await bodyStored('lighthouse')).toContain(`/media/${UNSENT_IMAGE}`);
  expect(await fixture.database.redis.exists(fixture.database.keys.media(UNSENT_IMAGE))).toBe(1);
  expect(await bodyStored('gulls')).toBe('<p>They follow the ferry.</p>');
  expect(await bodyHere('gulls')).toBe('<p>They follow the ferry. Half a thought</p>');
  expect(await bodyStored('nets')).toBe('<p>Mended in spring.</p>');
  expect(await bodyHere('nets')).toBe('<p>Mended in spring. Typed after Update</p>');
});
