import { expect, it } from 'vitest';
import { putArticle, typeBlogByHand } from '../support/articles';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { wxrFile } from '../support/wxr';

const fixture = useDatabase();

it('lists and ranks a blog typed by hand', async () => {
  await typeBlogByHand(fixture.database);
  expect(await rubricJson(['articles', 'movie', '--sort', 'comments'], fixture)).toMatchObject({
    total: 2,
    items: [
      {
        id: '3',
        title: 'Article 3',
        date: 1400000003,
        url: '/blog/3.html',
        tags: ['movie'],
        status: 'published',
        score: 5,
      },
      { id: '1' },
    ],
  });
  const ranked = await rubricJson(
    ['articles', '--rank', 'comments=25,views=25,likes=50', '--offset', '1', '--limit', '2'],
    fixture,
  );
  expect(ranked).toMatchObject({ total: 4, items: [{ id: '4', score: 0.75 }, { id: '1' }] });
});

it('imports, renames a tag, and offers the nearest for the old name', async () => {
  expect(await rubricJson(['import', wxrFile([{ id: 1, tags: ['musik'] }])], fixture)).toMatchObject({
    posts: 1,
    created: 1,
    skipped: [],
  });
  expect(await rubricJson(['tags', 'rename', 'musik', 'Music'], fixture)).toEqual({ changed: 1 });
  expect(await rubric(['articles', 'musik'], fixture)).toEqual({
    status: 0,
    stdout: '0 of 0 posts\n',
    stderr: 'No article has the tag "musik". Did you mean Music?\n',
  });
});

it.each([
  [['articles', '(a AND'], 'At position 7: expected a tag'],
  [['articles', '--rank', 'stars=5'], 'Give percentages'],
  [['articles', '--limit', '-1'], 'whole number'],
  [['import', 'missing.xml'], 'no such file or folder: missing.xml'],
  [['articles', '--redis', 'http://user:secret@host'], 'must start with redis://'],
])('ends %j with status 2 and the cause', async (args, cause) => {
  const { status, stdout, stderr } = await rubric(args, fixture);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain('secret');
});

it('fills only an empty database with the sample site', async () => {
  await rubricJson(['sample'], fixture);
  expect((await rubricJson(['articles', '(movie AND music) OR food'], fixture)).total).toBeGreaterThan(10);
  expect(await rubric(['sample'], fixture)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not empty'),
  });
});

it('searches by words, best match first, within a tag expression, a status and an order', async () => {
  const put = (fields) => putArticle(fixture.database, fields);
  await put({ title: 'Night market', date: 1, tags: ['travel'] });
  await put({ title: 'Noodles', date: 2, tags: ['food'], body: '<p>A market at night</p>' });
  await put({ title: 'Unfinished', status: 'draft', body: '<p>The night market</p>' });
  async function search(...words) {
    const { total, items } = await rubricJson(['articles', '--search', 'night MARKET', ...words], fixture);
    return [total, ...items.map(({ title }) => title)];
  }
  expect(await search()).toEqual([2, 'Night market', 'Noodles']);
  expect(await search('--sort', 'date', '--limit', '1')).toEqual([2, 'Noodles']);
  expect(await search('NOT travel', '--status', 'all')).toEqual([2, 'Unfinished', 'Noodles']);
});
