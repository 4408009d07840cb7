import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { replaceTag } from '../../main/articles/tags';
import { createLink } from '../../main/links/create';
import { deleteRedirect } from '../../main/redirects/manage';
import { addRedirect, suggestRedirects } from '../../main/site/probe';
import { unattended } from '../../main/task';
import { putArticle } from '../support/articles';
import { serveBlog, soon } from '../support/blog';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { scratchFile } from '../support/scratch';
import { BROWSER } from '../support/site';

const fixture = useDatabase();
const add = (from, to) => addRedirect(fixture.database, { from, to });

async function blogWithTea() {
  await putArticle(fixture.database, {
    id: 'a',
    title: 'How to brew green tea',
    slug: 'green-tea',
    tags: ['Hot Drinks'],
  });
  const blog = await serveBlog(fixture.database);
  const leadsTo = async (path) => {
    const { status, headers } = await blog.get(path);
    return headers.location ?? status;
  };
  return { ...blog, leadsTo };
}

it('sends readers on with their query, and follows the article when its slug changes', async () => {
  const { leadsTo } = await blogWithTea();
  await add('https://old.example/Thé/', '/posts/green-tea#cups');
  await add('/show.php?id=7', '/posts/green-tea');
  await add('/shop', 'https://shop.example/é?a=1');
  expect(await leadsTo('/Th%C3%A9/?utm_source=mail&x=1')).toBe('/posts/green-tea?utm_source=mail&x=1#cups');
  expect(await leadsTo('/show.php?id=7&utm_source=mail')).toBe('/posts/green-tea?utm_source=mail');
  expect(await leadsTo('/show.php?id=8')).toBe(404);
  expect(await leadsTo('/shop?b=2')).toBe('https://shop.example/%C3%A9?a=1&b=2');

  await putArticle(fixture.database, { id: 'a', slug: 'sencha' });
  await soon(() => leadsTo('/show.php?id=7')).toBe('/posts/sencha');
  expect(await leadsTo('/posts/green-tea?utm_source=mail')).toBe('/posts/sencha?utm_source=mail');
  await putArticle(fixture.database, { id: 'a', status: 'draft' });
  await soon(() => leadsTo('/show.php?id=7')).toBe(404);
});

it.each([
  ['/tag/hot%20drinks/', '/tags/hot%20drinks'],
  ['/category/food/Hot%20Drinks/page/2/', '/tags/Hot%20Drinks'],
  ['/tag/hot%20drinks/feed/', '/tags/hot%20drinks/feed.xml'],
  ['/tags/hot%20drinks/index.xml', '/tags/hot%20drinks/feed.xml'],
  ['/?tag=hot+drinks&feed=rss2', '/tags/hot%20drinks/feed.xml'],
  ['/?feed=rss2', '/feed.xml'],
  ['/posts/green-tea/amp/', '/posts/green-tea'],
  ['/posts/green-tea/index.html', '/posts/green-tea'],
  ['/posts/green-tea.html', '/posts/green-tea'],
  ['/index.html', '/'],
  ['/wp-sitemap.xml', '/sitemap.xml'],
  ['/tag/coffee/feed/', 404],
  ['/?other=1', 200],
])('knows %s by its shape', async (path, destination) => {
  expect(await (await blogWithTea()).leadsTo(path)).toBe(destination);
});

it('keeps the addresses of a tag that is renamed, merged and renamed back', async () => {
  const { leadsTo } = await blogWithTea();
  const rename = (from, to) => replaceTag(fixture.database, { from, to }, unattended);
  await rename('Hot Drinks', 'Tea/Coffee');
  await rename('Tea/Coffee', 'C#');
  await soon(() => leadsTo('/tags/Hot%20Drinks')).toBe('/tags/C%23');
  expect(await leadsTo('/tags/Tea%2FCoffee/feed.xml')).toBe('/tags/C%23/feed.xml');
  await rename('C#', 'Hot Drinks');
  await soon(() => leadsTo('/tags/C%23')).toBe('/tags/Hot%20Drinks');
  expect(await leadsTo('/tags/Hot%20Drinks')).toBe(200);
  await rename('Hot Drinks', undefined);
  await soon(() => leadsTo('/tags/C%23')).toBe(404);
});

it.each([
  ['/posts/green-tea/', '/', 'is the address of “How to brew green tea”'],
  ['/tags/hot%20drinks', '/', "site's own"],
  ['/health', '/', "site's own"],
  ['/go', '/', 'is a short link'],
  ['/old', '/posts/none', 'Readers get nothing'],
  ['/old', '/old', 'Readers get nothing'],
  ['/old', 'javascript:alert(1)', 'is not an address'],
  ['/old', '//other.example', 'is not an address'],
  ['/old', '/a\r\nb: c', 'is not an address'],
])('refuses a redirect from %s to %j', async (from, to, reason) => {
  await blogWithTea();
  await createLink(fixture.database, { url: 'https://far.example/', code: 'go' });
  await expect(add(from, to)).rejects.toThrow(reason);
});

it('takes the address of an article in the trash, gives way to a new page, and keeps a new link off', async () => {
  const { leadsTo } = await blogWithTea();
  await putArticle(fixture.database, { id: 'b', slug: 'older' });
  await putArticle(fixture.database, { id: 'b', status: 'trash' });
  await add('/posts/older', '/posts/green-tea');
  await add('/about', '/posts/older');
  expect([await leadsTo('/posts/older'), await leadsTo('/about')]).toEqual([
    '/posts/green-tea',
    '/posts/green-tea',
  ]);
  await expect(createLink(fixture.database, { url: 'https://far.example/', code: 'about' })).rejects.toThrow(
    '/about redirects to /posts/green-tea',
  );
  await putArticle(fixture.database, { id: 'c', kind: 'page', slug: 'about' });
  await soon(() => leadsTo('/about')).toBe(200);
  await deleteRedirect(fixture.database, { from: '/posts/older/' });
  await soon(() => leadsTo('/posts/older')).toBe(404);
});

it('ranks the 404s that readers hit, with the article that each meant, until they are mended', async () => {
  const blog = await blogWithTea();
  const asked = ['/posts/gren-tea', '/posts/gren-tea/', '/2019/how-to-brew-gr', '/nothing-alike', '/.env'];
  for (const path of [...asked, '/posts/gren-tea', '/nothing-alike']) await blog.get(path);
  const suggested = async () => (await suggestRedirects(fixture.database, {}, unattended)).items;
  await soon(suggested).toEqual([
    { from: '/posts/gren-tea', visits: 3, to: '/posts/green-tea', title: 'How to brew green tea' },
    { from: '/nothing-alike', visits: 2, to: null, title: null },
    { from: '/2019/how-to-brew-gr', visits: 1, to: '/posts/green-tea', title: 'How to brew green tea' },
  ]);
  await add('/posts/gren-tea', '/posts/green-tea');
  expect(await suggested()).toHaveLength(2);
});

it("lists from the command line the visits in an old site's log that would break, and mends one", async () => {
  await blogWithTea();
  const line = (target, status = 200, agent = BROWSER) =>
    `192.0.2.1 - - [02/Jan/2020:10:00:00 +0000] "GET ${target} HTTP/1.1" ${status} 5 "-" "${agent}"\n`;
  const lines = [
    ...['/', '/posts/green-tea/', '/blog/green-tea.html?utm_source=a', '/blog/green-tea.html', '/?p=9'].map(
      (path) => line(path),
    ),
    line('/theme.css'),
    line('/never-was', 404),
    line('/crawled', 200, 'Googlebot/2.1'),
  ];
  const log = scratchFile('access.log.gz', gzipSync(lines.join('')));
  const options = { url: fixture.url };
  expect(await rubricJson(['redirects', 'suggest', log], options)).toMatchObject({
    visits: 5,
    brokenVisits: 3,
    items: [
      { from: '/blog/green-tea.html', visits: 2, to: '/posts/green-tea' },
      { from: '/?p=9', to: null },
    ],
  });
  await rubricJson(['redirects', 'add', '/blog/green-tea.html', '/posts/green-tea'], options);
  expect(await rubricJson(['redirects'], options)).toMatchObject({
    items: [{ from: '/blog/green-tea.html', to: '/posts/green-tea' }],
  });
  expect((await rubric(['redirects', 'suggest', log], options)).stdout).toContain(
    '1 of 5 visits would break',
  );
  expect((await rubric(['redirects', 'suggest', scratchFile('notes.txt', 'No log\n')], options)).status).toBe(
    2,
  );
});
