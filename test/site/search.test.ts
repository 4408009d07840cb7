import { expect, test } from 'vitest';
import { indexKey, PUBLISHED_POSTS } from '../../main/articles/shelves';
import { putArticle, typeBlogByHand } from '../support/articles';
import { serveBlog, soon } from '../support/blog';
import { useDatabase } from '../support/database';

const fixture = useDatabase();
const put = (fields) => putArticle(fixture.database, fields);

async function serve() {
  const blog = await serveBlog(fixture.database);
  const titles = async (path) => (await blog.titles(path)).map((title) => title.replace(/<\/?mark>/g, ''));
  return { ...blog, titles };
}

test('finds posts and pages by their words, best first, with marked snippets, also at WordPress’s address', async () => {
  await put({ title: 'Noodles', tags: ['food'], date: 300, body: '<p>At the Night Märket &amp; after.</p>' });
  await put({ title: 'Night market', tags: ['travel'], date: 200 });
  await put({
    title: 'About',
    kind: 'page',
    date: 100,
    body: '<p>We go to each market, mostly when it is night.</p>',
  });
  const { text, titles } = await serve();
  expect(await titles('/search?q=night+market')).toEqual(['Night market', 'Noodles', 'About']);
  expect(await titles('/?s=NIGHT+market')).toEqual(['Night market', 'Noodles', 'About']);
  expect(await titles('/search?q=%22night+market%22&sort=date')).toEqual(['Noodles', 'Night market']);
  expect(await titles('/search?q=night&tags=NOT+travel')).toEqual(['Noodles']);
  expect(await text('/search?q=market')).toContain('At the Night <mark>Märket</mark> &amp; after.');
});

test('pages through all matches, and finds the few under a rare tag', async () => {
  for (let date = 1; date <= 25; date++)
    await put({ title: `Tea ${date}`, date, tags: date === 1 ? ['rare'] : [] });
  const { text, titles } = await serve();
  expect(await titles('/page/3/?s=tea')).toEqual([5, 4, 3, 2, 1].map((number) => `Tea ${number}`));
  expect(await text('/?s=tea')).toContain('href="/search?q=tea&amp;page=2"');
  expect(await text('/search?q=tea&page=3')).not.toContain('rel="next"');
  expect(await titles('/search?q=tea&tags=rare')).toEqual(['Tea 1']);
});

test.each(['(a AND', '"', '%', '\\', '\0', '*', '"><script>x</script>', 'a '.repeat(3000), ''])(
  'takes input %# as a search, and keeps it as text',
  async (typed) => {
    await put({ title: '<script>x</script>', body: '<p>&lt;script&gt;x&lt;/script&gt;</p>' });
    const { status, body } = await (await serve()).get(`/search?${new URLSearchParams({ q: typed })}`);
    expect(status).toBe(200);
    expect(body).not.toContain('<script>x');
  },
);

test('shows an edit, and nothing that is not published, at the very next request', async () => {
  const { id } = await put({ title: 'One', body: '<p>plum</p>' });
  await put({ title: 'Draft', status: 'draft', body: '<p>plum quince</p>' });
  await put({ title: 'Later', status: 'scheduled', date: 4e9, body: '<p>plum quince</p>' });
  const { titles } = await serve();
  expect([await titles('/?s=plum'), await titles('/?s=quince')]).toEqual([['One'], []]);
  await put({ id, body: '<p>quince</p>' });
  expect([await titles('/?s=plum'), await titles('/?s=quince')]).toEqual([[], ['One']]);
  await put({ id, status: 'trash' });
  expect(await titles('/?s=quince')).toEqual([]);
});

test('follows plain writes: what is withdrawn leaves no trace at once, and what is added is found soon', async () => {
  const { redis, keys } = fixture.database;
  const dates = indexKey(keys, PUBLISHED_POSTS, 'date');
  const { text, titles } = await serve();
  expect(await titles('/?s=text')).toEqual([]);
  await typeBlogByHand(fixture.database);
  await soon(() => titles('/?s=text')).toHaveLength(4);

  await redis.hset(keys.articleHeader('1'), 'status', 'private');
  await redis.zrem(dates, '2');
  await redis.set(keys.articleContent('body-3'), '<p>Rewritten</p>');
  expect(await titles('/?s=text')).toEqual(['Article 4']);
  expect(await text('/?s=article')).not.toContain('Text 3');
  await soon(() => titles('/?s=rewritten')).toEqual(['Article 3']);
  await redis.hdel(keys.articleHeader('1'), 'status');
  await redis.zadd(dates, 1_400_000_002, '2');
});

test('offers no further page for matches that another program has just removed', async () => {
  const posts = [];
  for (let date = 1; date <= 40; date++) posts.push(await put({ title: 'Note', date, body: '<p>plum</p>' }));
  const { text, titles } = await serve();
  expect(await text('/?s=plum')).toContain('rel="next"');
  for (const { contentKey } of posts.slice(1)) await fixture.database.redis.set(contentKey, '<p>pear</p>');
  expect(await text('/?s=plum')).not.toContain('rel="next"');
  expect(await titles('/?s=plum')).toEqual(['Note']);
});
