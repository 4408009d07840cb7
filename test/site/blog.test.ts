import { parseAtomFeed } from 'feedsmith';
import sax from 'sax';
import { describe, expect, onTestFinished, test } from 'vitest';
import { generateArticles } from '../../bench/articles/generate';
import { seededRandom } from '../../common/seeded-random';
import { createLink } from '../../main/links/create';
import { openDatabase } from '../../main/redis/database';
import { saveSiteSettings } from '../../main/site-settings';
import { putArticle, titlesOf, typeBlogByHand } from '../support/articles';
import { serveBlog, skipAhead, soon } from '../support/blog';
import { useDatabase } from '../support/database';
import { DURABLE, startRedis } from '../support/redis-server';
import { serveRubric, visit } from '../support/site';

const fixture = useDatabase();
const put = (...given: [Parameters<typeof putArticle>[1], Parameters<typeof putArticle>[2]?]) =>
  putArticle(fixture.database, ...given);
const serve = () => serveBlog(fixture.database);
const MARKUP = `<b>"x"</b> & ]]> 'y'`;

function expectWellFormed(xml: string) {
  const parser = sax.parser(true);
  parser.onerror = (error) => expect.fail(error.message);
  parser.write(xml).close();
  expect(xml).not.toMatch(/[^\P{Cc}\t\n\r]/u);
}

describe('an article', () => {
  test('is at its address, with Open Graph tags under the base URL', async () => {
    await saveSiteSettings(fixture.database, { title: 'Notes', baseUrl: 'https://example.com' });
    await put({ title: '日本語の題', tags: ['C#'], body: '<p>Hello</p><img src="/media/a.png">' });
    const { status, body } = await (await serve()).get(encodeURI('/posts/日本語の題/?utm_source=x'));
    expect(status).toBe(200);
    for (const part of [
      '<title>日本語の題 · Notes</title>',
      `<link rel="canonical" href="${encodeURI('https://example.com/posts/日本語の題')}">`,
      '<meta property="og:description" content="Hello">',
      '<meta property="og:image" content="https://example.com/media/a.png">',
      'href="/tags/C%23"',
    ])
      expect(body).toContain(part);
  });

  test('is found from its old slug and its imported addresses', async () => {
    const { id } = await put({ title: 'First' }, { aliases: ['/?p=12', '/2014/01/first/'] });
    await put({ id, slug: 'second' });
    const { get } = await serve();
    for (const path of ['/posts/first', '/?p=12', '/2014/01/first'])
      expect(await get(path), path).toMatchObject({ status: 301, headers: { location: '/posts/second' } });
    expect((await get('/?p=12&utm_source=x')).headers.location).toBe('/posts/second?utm_source=x');
  });

  test('answers a conditional request until it changes, by Rubric or by a plain SET', async () => {
    const { id, contentKey } = await put({ title: 'A', body: '<p>one</p>' });
    const { get, text } = await serve();
    const headers = { 'if-none-match': `W/${(await get('/posts/a')).headers.etag}` };
    expect(await get('/posts/a', { headers })).toMatchObject({ status: 304, body: '' });
    await put({ id, body: '<p>two</p>' });
    await soon(async () => (await get('/posts/a', { headers })).body).toContain('<p>two</p>');
    await fixture.database.redis.set(contentKey, '<p>three</p>');
    await soon(() => text('/posts/a')).toContain('<p>three</p>');
  });

  test('that is a page stands beside the short links, and is linked from every page but in no list', async () => {
    await put({ title: 'About', kind: 'page', tags: ['meta'] });
    await createLink(fixture.database, { code: 'a', url: 'https://example.com/' });
    const { get, text, titles } = await serve();
    expect([(await get('/about')).status, (await get('/a')).status]).toEqual([200, 302]);
    expect(await text('/')).toContain('<a href="/about">About</a>');
    expect(await titles('/')).toEqual([]);
  });
});

describe('what is not published', () => {
  const LISTS = [
    '/',
    '/popular',
    '/tags',
    '/tags/open',
    '/search?tags=NOT+x',
    '/search?tags=open&sort=likes',
    '/feed.xml',
    '/tags/open/feed.xml',
    '/sitemap.xml',
  ];

  test.each(['draft', 'scheduled', 'trash'] as const)('appears by no route as %s', async (status) => {
    await put({ title: 'Open', tags: ['open'] });
    const post = await put({ title: 'Secret', tags: ['open', 'secrets'] }, { aliases: ['/old'] });
    const page = await put({ title: 'Secret page', kind: 'page' });
    const blog = await serve();
    const own = [
      '/posts/secret',
      '/old',
      '/secret-page',
      '/tags/secrets',
      '/tags/secrets/feed.xml',
      '/tag/secrets',
    ];
    for (const path of [...own, ...LISTS]) expect((await blog.get(path)).status, path).toBeLessThan(400);

    for (const { id } of [post, page]) await put({ id, status, date: 4_000_000_000 });
    for (const path of own) await soon(async () => (await blog.get(path)).status).toBe(404);
    for (const path of LISTS) await soon(() => blog.text(path)).not.toMatch(/secret/i);
    expect((await blog.post('/posts/secret', { action: 'like' })).status).toBe(404);
  });

  test.each(['draft', 'private'])('stays hidden when only its header says %s', async (status) => {
    fixture.allowFindings();
    const { id } = await put({ title: 'Secret', tags: ['open', 'secrets'] });
    await fixture.database.redis.hset(fixture.database.keys.articleHeader(id), { status });
    const { text } = await serve();
    for (const path of ['/posts/secret', ...LISTS]) expect(await text(path), path).not.toMatch(/secret/i);
  });
});

describe('lists', () => {
  async function putMany() {
    for (let number = 1; number <= 23; number++) {
      const tags = [number % 2 ? 'odd' : 'Even Ones', ...(number % 3 ? [] : ['third'])];
      await put(
        { title: `N${number}`, date: number, tags },
        { counts: { likes: (number * 7) % 23, views: (number * 5) % 23 } },
      );
    }
  }

  test('page through the index and a tag, and end', async () => {
    await putMany();
    const { titles, get } = await serve();
    expect([...(await titles('/')), ...(await titles('/page/2')), ...(await titles('/page/3'))]).toEqual(
      await titlesOf(fixture.database),
    );
    expect(await titles('/tags/EVEN%20ones?page=2')).toEqual(['N2']);
    for (const path of ['/page/4', '/tags/odd?page=3', '/tags/%20'])
      expect((await get(path)).status).toBe(404);
  });

  test("search and rank in the console's order", async () => {
    await putMany();
    const { titles } = await serve();
    const expression = '"even ones" AND NOT third';
    const orders = {
      'sort=views': { sort: 'views' },
      'sort=likes': { sort: 'likes' },
      'sort=rank&views=70&likes=30&scaled': { rank: { comments: 0, views: 70, likes: 30 }, scaled: true },
    } as const;
    for (const [query, order] of Object.entries(orders))
      expect(await titles(`/search?tags=${encodeURIComponent(expression)}&${query}`)).toEqual(
        await titlesOf(fixture.database, { expression, order }),
      );
    const popular = await titlesOf(fixture.database, {
      order: { rank: { comments: 25, views: 25, likes: 50 }, scaled: false },
    });
    expect(await titles('/popular')).toEqual(popular.slice(0, 10));
  });

  test.each([
    ['tags=(a+AND', 'At position 7'],
    [`tags=${Array(11).fill('a').join('+OR+')}`, 'at most 10 tags'],
    [`tags=${'NOT+'.repeat(10)}a`, 'at most 8 deep'],
    [`tags=${'a'.repeat(501)}`, 'at most 500 characters'],
    ['page=101', 'at most 100 pages'],
    ['sort=size', 'The order is one of'],
    ['sort=rank&likes=-1', 'percentage'],
  ])('refuse the search %#, and say why', async (query, reason) => {
    expect(await (await serve()).get(`/search?${query}`)).toMatchObject({
      status: 400,
      body: expect.stringContaining(reason),
    });
  });

  test('have a page for any tag', async () => {
    const tags = ['C', 'C#', 'C++', 'a/b', '100%', '..', 'and', '映画', MARKUP];
    for (const [number, tag] of tags.entries()) await put({ title: `N${number}`, tags: [tag] });
    const { text, titles } = await serve();
    const hrefs = [...(await text('/tags')).matchAll(/href="(\/tags\/[^"]+)"/g)].map(([, href]) =>
      href!.replaceAll('&#39;', "'"),
    );
    expect((await Promise.all(hrefs.map(titles))).flat().sort()).toEqual(
      tags.map((_, number) => `N${number}`),
    );
  });
});

test('the feeds and the sitemap are XML that another parser reads, with markup as text', async () => {
  await saveSiteSettings(fixture.database, { title: MARKUP, baseUrl: 'https://example.com' });
  const body = '<p onclick="x()">\x01<a href="../b?a&amp;b">link</a></p><script>x()</script>';
  await put({ title: MARKUP, slug: 'a', author: MARKUP, tags: [MARKUP, 'plain'], body, date: 86_400 });
  const { text } = await serve();
  for (const path of ['/feed.xml', '/tags/plain/feed.xml']) {
    const xml = await text(path);
    expectWellFormed(xml);
    expect(parseAtomFeed(xml).entries).toMatchObject([
      {
        title: { value: MARKUP },
        published: '1970-01-02T00:00:00.000Z',
        authors: [{ name: MARKUP }],
        categories: [{ term: MARKUP }, { term: 'plain' }],
        links: [{ href: 'https://example.com/posts/a' }],
        content: { value: '<p><a href="https://example.com/b?a&amp;b">link</a></p>' },
      },
    ]);
  }
  expectWellFormed(await text('/sitemap.xml'));
  expect(await text('/sitemap.xml')).toContain('<loc>https://example.com/posts/a</loc>');
});

test.each([false, true])(
  'a blog typed by hand is served, and follows later typing (read-only: %s)',
  async (readOnly) => {
    const { redis, keys } = fixture.database;
    fixture.allowFindings();
    await typeBlogByHand(fixture.database);
    const database = await openDatabase({ url: fixture.url, readOnly });
    onTestFinished(database.close);
    const { text, titles, get } = await serveBlog(database);
    expect(await text('/blog/3.html')).toMatch(/<p>Text 3<.p>.*href="\/tags\/movie"/s);
    expect(await titles('/tags/movie')).toEqual(['Article 3', 'Article 1']);

    await redis.hset(keys.articleHeader('5'), {
      title: 'Five',
      url: 'https://example.org/five/',
      content: keys.articleContent('body-1'),
    });
    await redis.zadd(keys.articleIndex('date'), 5, '5');
    await soon(() => text('/five/')).toContain('<p>Text 1</p>');
    await redis.zrem(keys.articleIndex('date'), '3');
    await soon(async () => (await get('/blog/3.html')).status).toBe(404);
  },
);

test('while Redis is away, pages that were served stay up, and their views count when it is back', async () => {
  const redis = await startRedis(DURABLE);
  const database = await openDatabase({ url: redis.url });
  onTestFinished(() => database.close().then(() => redis.stop()));
  const { id } = await putArticle(database, { title: 'A', author: 'Zoe', tags: ['tea'] });
  const { get } = await serveBlog(database);
  const others = ['/archive', '/author/zoe', '/author/zoe?page=1', '/tag/tea'];
  const statusesOfOthers = () => Promise.all(others.map(async (path) => (await get(path)).status));
  await get('/posts/a');
  await statusesOfOthers();
  await redis.stop();
  await soon(() => database.redis.status).not.toBe('ready');
  // Pages are trusted for a moment, and this one must be past that.
  skipAhead(1000);
  expect([(await get('/posts/a')).status, (await get('/posts/b')).status]).toEqual([200, 503]);
  expect(await statusesOfOthers()).toEqual([200, 200, 200, 301]);
  await redis.start();
  await soon(() => database.redis.zscore(database.keys.articleIndex('views'), id).catch(String)).toBe('2');
});

test('rubric serve publishes what is scheduled, and says so to the windows', async () => {
  const { redis, keys } = fixture.database;
  await put({ title: 'Soon', status: 'scheduled', date: Math.floor(Date.now() / 1000) - 1 });
  const server = await serveRubric(fixture.url);
  onTestFinished(async () => void (await server.stop()));
  await soon(async () => (await visit(`${server.url}/posts/soon`)).status).toBe(200);
  await soon(() => redis.exists(keys.articleScheduler())).toBe(1);
});

test('a sitemap of many posts comes in parts that hold each post once', async () => {
  fixture.allowFindings();
  await generateArticles(fixture.database, seededRandom(1), 10_001, 0);
  const { text } = await serve();
  const addressesIn = async (path: string) =>
    [...(await text(path)).matchAll(/<loc>http:..[^/]+(.*?)</g)].map(([, address]) => address!);
  const parts = await addressesIn('/sitemap.xml');
  expect(parts).toHaveLength(2);
  const posts = (await Promise.all(parts.map(addressesIn)))
    .flat()
    .filter((path) => path.startsWith('/posts/'));
  expect([posts.length, new Set(posts).size]).toEqual([10_001, 10_001]);
});

test('settings that would break the pages are refused', async () => {
  await expect(saveSiteSettings(fixture.database, { language: 'en-12' })).rejects.toThrow('such as en');
  await expect(saveSiteSettings(fixture.database, { trafficSite: 'article' })).rejects.toThrow(
    'cannot name a site',
  );
});
