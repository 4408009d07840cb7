import { describe, expect, test } from 'vitest';
import { createLink } from '../../main/links/create';
import { saveSiteSettings } from '../../main/site-settings';
import { readableAccent } from '../../main/site/theme/accent';
import { saveSite } from '../../main/traffic/sites';
import { putArticle } from '../support/articles';
import { serveBlog, skipAhead, soon } from '../support/blog';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { scratchFile } from '../support/scratch';
import { createPainter } from '../../main/sample/covers';
import { seededRandom } from '../../common/seeded-random';

const fixture = useDatabase();
const put = (...given: [Parameters<typeof putArticle>[1], Parameters<typeof putArticle>[2]?]) =>
  putArticle(fixture.database, ...given);
const serve = () => serveBlog(fixture.database);
const secondsAt = (time: string) => Date.parse(time) / 1000;
const dataOf = (page: string) =>
  JSON.parse(/<script type="application\/ld\+json">(.*?)<\/script>/s.exec(page)![1]!);

test('pinned posts lead the front page, and every post is on exactly one page', async () => {
  for (let number = 1; number <= 22; number++)
    await put({ id: `n${number}`, title: `N${number}`, date: number, pinned: number === 3 || number === 13 });
  const { titles } = await serve();
  const all = async () => (await Promise.all(['/', '/page/2', '/page/3'].map(titles))).flat();
  const byDate = Array.from({ length: 22 }, (_, at) => `N${22 - at}`);
  const ledBy = (...pinned: string[]) => [...pinned, ...byDate.filter((title) => !pinned.includes(title))];
  expect(await all()).toEqual(ledBy('N13', 'N3'));
  await put({ id: 'n13', pinned: false });
  await put({ id: 'n21', pinned: true });
  await soon(all).toEqual(ledBy('N21', 'N3'));
});

test('a tag page that has been kept follows plain writes to its posts', async () => {
  fixture.allowFindings();
  const { redis, keys } = fixture.database;
  const { id, contentKey } = await put({ title: 'A', tags: ['tea'], body: '<p>First words</p>' });
  await put({ title: 'B', tags: ['tea'] });
  const { text } = await serve();
  async function laterPage() {
    skipAhead(1000);
    return text('/tags/tea');
  }
  const writes = [
    [() => redis.set(contentKey, '<p>Other words</p>'), /Other words/],
    [() => redis.hset(keys.articleHeader(id), 'title', 'Renamed'), /Renamed/],
    [() => redis.hset(keys.articleHeader(id), 'status', 'private'), /^(?!.*Renamed)/s],
    [() => redis.hset(keys.articleHeader(id), 'status', 'published'), /Renamed/],
  ] as const;
  for (const [write, shown] of writes) {
    for (let visit = 0; visit < 3; visit++) await laterPage();
    await write();
    expect(await laterPage()).toMatch(shown);
  }
});

test('text that a page hides is in no list, description or share card', async () => {
  const unshown = [
    '<div hidden>Embargoed</div>',
    '<p style="display: none">Embargoed</p>',
    '<video src="/a.mp4">Embargoed</video>',
    '<noscript>Embargoed</noscript>',
  ];
  await put({ title: 'A', tags: ['tea'], body: `${unshown.join('')}<p>First</p><p>words</p>` });
  const { text } = await serve();
  for (const path of ['/', '/tags/tea', '/search?tags=tea'])
    expect(await text(path)).toContain('dir="auto">First words</p>');
  const page = await text('/posts/a');
  expect(page).toContain('<meta property="og:description" content="First words">');
  expect(dataOf(page).description).toBe('First words');
});

test('a pinned post that goes to the trash leaves every page, and returns to them all', async () => {
  const shown = { title: 'Withdrawn', slug: 'withdrawn', author: 'Withdrawn', tags: ['tea', 'Withdrawn'] };
  await put({ title: 'A', date: secondsAt('2020-01-01'), tags: ['tea'] });
  await put({ id: 'x', ...shown, date: secondsAt('2022-01-01'), pinned: true, body: '<p>Tea</p>' });
  const { text } = await serve();
  const lists = ['/', '/popular', '/tags', '/tags/tea', '/archive/2022', '/author/withdrawn'];
  const paths = [...lists, '/posts/a', '/feed.xml', '/sitemap.xml', '/search?q=tea', '/search?tags=tea'];
  async function naming() {
    const pages = await Promise.all(paths.map(text));
    return paths.filter((_, at) => /withdrawn/i.test(pages[at]!));
  }
  expect(await naming()).toEqual(paths);
  await put({ id: 'x', status: 'trash' });
  await soon(naming).toEqual([]);
  await put({ id: 'x', status: 'published' });
  await soon(naming).toEqual(paths);
});

test('Next on Popular leads to more popular posts', async () => {
  for (let number = 1; number <= 11; number++)
    await put({ title: `N${number}` }, { counts: { likes: number } });
  const { text, titles, get } = await serve();
  expect(await text('/popular')).toContain('<a rel="next" href="/popular?page=2">');
  expect(await text('/popular?page=2')).toContain('<h1><bdi>Popular</bdi></h1>');
  expect([await titles('/popular?page=2'), (await get('/popular?page=3')).status]).toEqual([['N1'], 404]);
});

describe("a post's page", () => {
  async function putFive() {
    await put({ id: 'near', title: 'Near', date: 1, tags: ['tea', 'pots'] });
    await put({ id: 'older', title: 'Older', date: 2 });
    await put({
      title: 'Here',
      date: 3,
      tags: ['tea', 'pots'],
      author: 'Zoë Q',
      body: `<p>${'word '.repeat(700)}</p>`,
    });
    await put({ id: 'newer', title: 'Newer', date: 4 });
    await put({ id: 'far', title: 'Far', date: 5, tags: ['tea'] });
  }

  test('has its byline, reading time and neighbours, and the posts that share most tags first', async () => {
    await putFive();
    const page = await (await serve()).text('/posts/here');
    expect(page).toMatch(
      /href="\/author\/zoe-q".*3 min read.*rel="prev" href="\/posts\/older".*rel="next" href="\/posts\/newer"/s,
    );
    expect([...page.matchAll(/<h3 dir="auto"><a [^>]+>(\w+)/g)].map(([, title]) => title)).toEqual([
      'Near',
      'Far',
    ]);
  });

  test('stops naming a post that is withdrawn, by Rubric or by another program', async () => {
    fixture.allowFindings();
    await putFive();
    const { text } = await serve();
    await text('/posts/here');
    for (const id of ['older', 'far']) await put({ id, status: 'draft' });
    await soon(() => text('/posts/here')).not.toMatch(/Older|Far/);
    await fixture.database.redis.hset(fixture.database.keys.articleHeader('newer'), 'status', 'private');
    skipAhead(20_000);
    await soon(() => text('/posts/here')).not.toContain('Newer');
  });

  test('describes itself to search engines and share cards, or asks to be left out', async () => {
    await saveSiteSettings(fixture.database, { baseUrl: 'https://example.com' });
    const cover = { src: 'https://pictures.example/a.jpg', alt: 'A pot', caption: '' };
    const { id } = await put({
      title: 'A',
      date: 86_400,
      author: 'Zoë',
      excerpt: 'Long',
      searchDescription: 'Short',
      cover,
    });
    const { text } = await serve();
    const page = await text('/posts/a');
    for (const part of [
      'name="description" content="Short"',
      `"og:image" content="${cover.src}"`,
      'summary_large_image',
    ])
      expect(page).toContain(part);
    expect(dataOf(page)).toMatchObject({
      '@type': 'BlogPosting',
      headline: 'A',
      url: 'https://example.com/posts/a',
      image: cover.src,
      datePublished: '1970-01-02T00:00:00.000Z',
      author: { name: 'Zoë', url: 'https://example.com/author/zoe' },
    });
    expect(page).not.toContain('noindex');
    await put({ id, noindex: true });
    await soon(() => text('/posts/a')).toContain('<meta name="robots" content="noindex">');
    expect(await text('/sitemap.xml')).not.toContain('/posts/a');
  });
});

describe('author pages and the archive', () => {
  test("list published posts only, by the months of the site's time zone", async () => {
    await saveSite(fixture.database, { name: 'blog', timeZone: 'Asia/Tokyo' });
    await put({ title: 'May', author: 'Zoë', date: secondsAt('2024-05-31T14:59:59Z') });
    await put({ title: 'June', author: 'zoe', date: secondsAt('2024-05-31T15:00:00Z') });
    await put({ title: 'Old', author: '山田', date: secondsAt('1999-12-31T00:00:00Z') });
    await put({ title: 'Secret', author: 'Hidden', status: 'draft', date: secondsAt('2023-01-05') });
    const { text, titles, get } = await serve();
    expect((await text('/archive')).match(/(?<=href="\/archive\/)[\d/]+/g)).toEqual([
      '2024',
      '2024/06',
      '2024/05',
      '1999',
      '1999/12',
    ]);
    const lists = [
      '/archive/2024/05',
      '/archive/2024/06/',
      '/archive/2024',
      '/author/zoe/',
      encodeURI('/author/山田'),
    ];
    expect(await Promise.all(lists.map(titles))).toEqual([
      ['May'],
      ['June'],
      ['June', 'May'],
      ['June', 'May'],
      ['Old'],
    ]);
    for (const path of [
      '/author/hidden',
      '/author/-',
      '/archive/2023',
      '/archive/2024/13',
      '/archive/0000',
      '/archive/2024?page=2',
    ])
      expect((await get(path)).status, path).toBe(404);
  });

  test('yield to a page, an old address or a short link that is there', async () => {
    await put({ title: 'Profile', author: 'Zoe' }, { aliases: ['/author/zoe'] });
    const page = await put({ title: 'Archive', kind: 'page', body: '<p>Our own</p>' });
    const { get, text } = await serve();
    expect(await text('/archive')).toContain('<p>Our own</p>');
    expect((await get('/author/zoe')).headers.location).toBe('/posts/profile');
    expect(page.url).toBe('/archive');
  });

  test('leave the code "archive" to a short link', async () => {
    await createLink(fixture.database, { code: 'archive', url: 'https://example.com/' });
    expect((await (await serve()).get('/archive')).status).toBe(302);
  });
});

test("a missing page and a dead short link get the site's page, with search", async () => {
  await saveSiteSettings(fixture.database, { title: 'Notes' });
  await createLink(fixture.database, { code: 'poster', url: 'https://example.com/', disabled: true });
  const { get } = await serve();
  for (const [path, status] of [
    ['/none', 404],
    ['/poster', 410],
  ] as const)
    expect(await get(path)).toMatchObject({
      status,
      body: expect.stringMatching(/Notes.*role="search".*name="q"/s),
    });
});

test.each([
  ['de-AT', 'ltr', 'Neueste', '5 Likes'],
  ['ru', 'ltr', 'Новое', '5 отметок'],
  ['ja', 'ltr', '最新の記事', '5件のいいね'],
  ['he', 'rtl', 'חדשים', '5 לייקים'],
  ['fa', 'rtl', 'Latest', '۵ likes'],
])('in the language %s the page runs %s and the menu says %s', async (language, direction, word, likes) => {
  await saveSiteSettings(fixture.database, { language });
  await put({ title: 'A' }, { counts: { likes: 4 } });
  const { text, post } = await serve();
  expect(await text('/posts/a')).toMatch(
    new RegExp(`<html lang="${language}" dir="${direction}">.*>${word}<`, 's'),
  );
  await post('/posts/a', { action: 'like' });
  await soon(() => text('/posts/a')).toContain(`>${likes}<`);
});

describe('the brand', () => {
  test('is set with rubric site, and its pictures, fonts and CSS are served from the site', async () => {
    const picture = createPainter(seededRandom(1), 400)(
      ['#000000', '#ffffff', '#ff0000', '#0000ff'],
      '',
    ).full;
    const settings = await rubricJson(
      [
        ...[
          'site',
          '--logo',
          scratchFile('logo.png', picture),
          '--css',
          scratchFile('own.css', '\uFEFFh1 { color: teal }'),
        ],
        ...['--accent', '06C', '--typeface', 'magazine', '--header-menu', 'About us /about'],
        ...['--header-menu', 'Shop https://shop.example'],
      ],
      fixture,
    );
    expect(settings).toMatchObject({ accent: '#0066cc', css: 'h1 { color: teal }' });
    const { text, get } = await serve();
    const page = await text('/');
    expect(page).toMatch(/<a href="\/about">About us<.*<a href="https:\/\/shop.example">Shop</s);
    const addresses = page.match(/(?<=(?:href|src)=")\/(?:assets|media)\/[^"]+/g)!;
    const replies = await Promise.all(addresses.map((address) => get(address)));
    expect(replies.map(({ headers }) => headers['content-type'])).toEqual([
      'font/woff2',
      'font/woff2',
      'text/css; charset=utf-8',
      'image/png',
    ]);
    expect(replies[0]!.body).toMatch(/^wOF2/);
    expect(replies[2]!.body).toMatch(/--accent: #0066cc.*Fraunces.*h1 \{ color: teal \}\n$/s);
    expect(replies.some(({ headers }) => 'set-cookie' in headers)).toBe(false);
  });

  test.each([
    [['--accent', 'red;}'], 'a colour such as'],
    [['--typeface', 'comic'], 'one of classic'],
    [['--header-menu', 'Run javascript:alert(1)'], 'needs a label, and then an address'],
    [['--footer-menu', 'Away //example.com'], 'needs a label, and then an address'],
    [
      ['--css', scratchFile('fonts.css', '@import url(https://example.com/fonts.css);')],
      'cannot use @import',
    ],
    [['--logo', scratchFile('logo.svg', '<svg/>')], 'logo.svg'],
  ])('refuses a bad setting (%#), and saves no other', async (options, reason) => {
    expect((await rubric(['site', '--title', 'New', ...options], fixture)).stderr).toContain(reason);
    expect(await fixture.database.redis.dbsize()).toBe(0);
  });

  test('keeps an accent that can be read, and shifts one that cannot', () => {
    expect([readableAccent('#b92f21', 'light'), readableAccent('#ffe600', 'dark')]).toEqual([
      '#b92f21',
      '#ffe600',
    ]);
    expect(readableAccent('#ffe600', 'light')).toMatch(/^#7\w[67]\w00$/);
    expect(readableAccent('#000000', 'dark')).toMatch(/^#([9a]\w)\1\1$/);
  });
});

test('text from settings, authors and queries stays in its place', async () => {
  const text = `"'></script></style></title><!--<b>$&`;
  const menu = `${text} /${text}`;
  await saveSiteSettings(fixture.database, {
    title: text,
    description: text,
    css: text,
    headerMenu: menu,
    footerMenu: menu,
    logo: `https://example.com/${text}`,
    icon: `https://example.com/${text}`,
  });
  const cover = { src: `/${text}`, alt: text, caption: text };
  for (const slug of ['a', 'b'])
    await put({
      slug,
      title: text,
      author: text,
      excerpt: text,
      searchDescription: text,
      tags: [text],
      cover,
    });
  const blog = await serve();
  const asked = encodeURIComponent(text);
  for (const path of [
    '/',
    '/posts/a',
    `/author/${asked}`,
    `/tags/${asked}`,
    `/search?q=${asked}`,
    `/${asked}`,
  ])
    expect(await blog.text(path), path).not.toMatch(/<b>|<!--|<\/style/);
  expect(dataOf(await blog.text('/posts/a'))).toMatchObject({ headline: text, author: { name: text } });
});

test('the sample site has a cover for every post, a pinned one, and no sentence twice', async () => {
  await rubricJson(['sample'], fixture);
  const { redis, keys } = fixture.database;
  const ids = await redis.zrange(keys.articleIndex('date'), 0, '-1');
  const bodies = await redis.mget(ids.map((id) => keys.articleContent(id)));
  const sentences = bodies
    .join('')
    .replace(/<h2>.*?<\/h2>/g, '')
    .match(/[A-Z][^<>.?]+[.?]/g)!;
  expect(sentences.length).toBeGreaterThan(2000);
  expect(new Set(sentences).size).toBe(sentences.length);
  const page = await (await serve()).text('/');
  expect(new Set(page.match(/<img class="picture" src="[^"]+"/g)).size).toBe(10);
  expect(page).toContain('Featured');
});
