import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { addDays, utcDay } from '../../common/days';
import { startClickRecorder } from '../../main/links/clicks';
import { createLink } from '../../main/links/create';
import { addUser } from '../../main/accounts/users';
import { saveSiteSettings } from '../../main/site-settings';
import { startRecorder } from '../../main/traffic/recorder';
import { readDashboard } from '../../main/visits/dashboard';
import { performanceFrom } from '../../main/visits/performance';
import { storeOf } from '../../main/visits/store';
import { putArticle, typeBlogByHand } from '../support/articles';
import { serveBlog } from '../support/blog';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { FIREFOX } from '../support/log-lines';
import { scratchFile } from '../support/scratch';

const fixture = useDatabase();
const DAY = 86_400;
const today = utcDay(Date.now() - 1000 * DAY);
/** Noon of yesterday, so that no test meets midnight. */
const now = Date.parse(today) / 1000 + DAY / 2;

async function view(views: [target: string, times: number, daysAgo?: number][], site = 'blog') {
  const recorder = await startRecorder(fixture.database, site);
  for (const [target, times, daysAgo = 0] of views)
    for (let time = 0; time < times; time++)
      recorder.record({
        time: now - daysAgo * DAY,
        method: 'GET',
        target,
        status: 200,
        client: '8.8.8.8',
        agent: FIREFOX,
      });
  await recorder.close();
}

async function click(link, referrer: string, times: number, time = now) {
  const recorder = startClickRecorder(fixture.database);
  for (let each = 0; each < times; each++)
    recorder.record(link, { method: 'GET', client: '8.8.8.8', agent: FIREFOX, referrer }, 1000 * time);
  await recorder.close();
}

const post = (slug: string, fields = {}) =>
  putArticle(fixture.database, { id: slug, slug, title: `On ${slug}`, ...fields });
const dashboard = (query = {}) =>
  readDashboard(fixture.database, { site: 'blog', range: 'week', ...query }, now);
const pairs = (shares) => shares.map(({ name, count }) => [name, count]);

async function foodBlog() {
  await post('tea', { tags: ['Food'], author: 'Ann' });
  await post('soup', { tags: ['food', 'recipes'], author: 'Ann' });
  await post('rust', { tags: ['code'], author: 'Bo' });
  await view([
    ['/posts/tea?utm_source=newsletter', 3],
    ['/posts/tea/', 1],
    ['/posts/tea?utm_source=newsletter', 2, 8],
    ['/posts/soup?utm_source=partner', 5],
    ['/posts/rust', 7],
    ['/', 11],
  ]);
}

describe('a filter on articles', () => {
  test('takes a tag expression, and holds for the period before', async () => {
    await foodBlog();
    const { total, before, breakdowns } = await dashboard({ tags: 'food AND NOT recipes' });
    expect([total, before]).toEqual([4, 2]);
    expect(pairs(breakdowns.source)).toEqual([
      ['newsletter', 3],
      ['Direct', 1],
    ]);
  });

  test('takes an author in any letter case, and combines with tags and fields', async () => {
    await foodBlog();
    expect((await dashboard({ author: 'ann' })).total).toBe(9);
    expect((await dashboard({ author: 'Ann', tags: 'recipes OR code' })).total).toBe(5);
    expect((await dashboard({ author: 'Ann', filter: { page: ['/posts/soup', '/'] } })).total).toBe(5);
  });

  test('passes nothing for an unknown tag or author, and offers the nearest', async () => {
    await foodBlog();
    expect(await dashboard({ tags: 'recipe' })).toMatchObject({
      total: 0,
      notes: ['No article has the tag “recipe”. Did you mean “recipes”?'],
    });
    expect((await dashboard({ author: 'Anne' })).notes).toEqual([
      'No published article is by “Anne”. Did you mean “Ann”?',
    ]);
    await expect(dashboard({ tags: '(food AND' })).rejects.toThrow('At position 10');
  });

  test('counts the clicks on the links that lead to those articles on this site', async () => {
    await foodBlog();
    await saveSiteSettings(fixture.database, { baseUrl: 'https://example.org' });
    await click(await createLink(fixture.database, { url: 'https://www.example.org/posts/tea?x=1' }), '', 2);
    await click(await createLink(fixture.database, { url: 'https://example.com/posts/tea' }), '', 5);
    expect((await dashboard({ site: undefined, tags: 'food' })).total).toBe(2);
  });
});

test("the blog's pages have titles, also at old addresses and as other programs write them, and no other site's do", async () => {
  await typeBlogByHand(fixture.database);
  await post('tea');
  await putArticle(fixture.database, { id: 'tea', slug: 'green-tea' });
  await view([
    ['/posts/tea', 3],
    ['/blog/2.html', 2],
    ['/', 1],
  ]);
  await view([['/posts/tea', 1]], 'shop');
  const titlesOf = async (site) => (await dashboard({ site })).breakdowns.page.map(({ title }) => title);
  expect(await titlesOf('blog')).toEqual(['On tea', 'Article 2', undefined]);
  expect(await titlesOf('shop')).toEqual([undefined]);
});

test('a post that has moved has one row, which counts old addresses that are rare or had views only before', async () => {
  await post('tea');
  await putArticle(fixture.database, { id: 'tea', slug: 'black-tea' });
  await putArticle(fixture.database, { id: 'tea', slug: 'green-tea' });
  await view([
    ['/posts/tea', 9, 8],
    ['/posts/black-tea', 4],
    ['/posts/green-tea', 1],
    ['/', 5],
    ['/other', 2],
  ]);
  await view([['/posts/green-tea/', 1]]);
  expect((await dashboard({ limit: 2 })).breakdowns.page).toMatchObject([
    { name: '/posts/green-tea', title: 'On tea', count: 6, before: 9 },
    { name: '/', count: 5 },
  ]);
  const ofOneAddress = await dashboard({ filter: { page: ['/posts/black-tea'] } });
  expect(pairs(ofOneAddress.breakdowns.page)).toEqual([['/posts/black-tea', 4]]);
});

describe("a post's performance", () => {
  const performance = (id: string) => performanceFrom(storeOf(fixture.database), { id }, now);
  const daysAgo = (days: number) => ({ date: now - days * DAY });

  test('follows it through a change of address, beside the median post at the same age', async () => {
    await Promise.all([
      post('ancient', daysAgo(50)),
      post('a', daysAgo(9)),
      post('b', daysAgo(6)),
      post('c', daysAgo(1)),
    ]);
    await post('tea', daysAgo(2));
    await putArticle(fixture.database, { id: 'tea', slug: '茶' });
    await view([
      ['/posts/ancient', 90, 9],
      ['/posts/a', 1, 9],
      ['/posts/a', 4, 7],
      ['/posts/b', 3, 6],
      ['/posts/b', 6, 5],
      ['/posts/c', 20, 1],
      ['/posts/tea?utm_source=newsletter', 4, 2],
      ['/posts/%E8%8C%B6', 2],
    ]);
    await click(
      await createLink(fixture.database, { url: 'http://127.0.0.1:8080/posts/tea', code: 'cup' }),
      '',
      2,
    );

    const result = await performance('tea');
    expect(result).toMatchObject({ views: [4, 4, 6], medians: [3, 9, 7], compared: 2, notes: [] });
    expect(pairs(result.sources)).toEqual([
      ['newsletter', 4],
      ['Direct', 2],
    ]);
    expect(pairs(result.countries)).toEqual([['US', 6]]);
    expect(result.links).toMatchObject([{ code: 'cup', clicks: 2 }]);
  });

  test('is not compared if the post is older than the records, and says so', async () => {
    await Promise.all([post('ancient', daysAgo(50)), post('a', daysAgo(1))]);
    await view([
      ['/posts/ancient', 2, 1],
      ['/posts/a', 1],
    ]);
    const { views, medians, notes } = await performance('ancient');
    expect([views, medians]).toEqual([[2, 2], []]);
    expect(notes[0]).toContain(`Views are recorded from ${addDays(today, -1)}`);
  });
});

describe('the command line', () => {
  test('filters statistics and exports by tags and author', async () => {
    await foodBlog();
    const filters = [
      '--site',
      'blog',
      '--tags',
      'NOT recipes',
      '--author',
      'Ann',
      '--where',
      'source=newsletter',
    ];
    expect(await rubricJson(['stats', ...filters], fixture)).toMatchObject({
      total: 5,
      items: [{ name: '/posts/tea', count: 5, title: 'On tea' }],
    });
    const file = scratchFile('traffic.csv', '');
    await rubricJson(['traffic', 'export', file, '--window', 'week', ...filters], fixture);
    expect(readFileSync(file, 'utf8')).toMatch(/Filter,Tags: NOT recipes.*Total,Page views,3,2/s);
  });

  test("writes a report that loads nothing, in which users' text stays text", async () => {
    await post('tea', { title: '<b>Tea</b> & "cake"' });
    await view([[`/posts/tea?utm_source=${encodeURIComponent('<img src=x>')}`, 2]]);
    const file = scratchFile('report.html', '');
    const where = ['--where', 'source=<img src=x>'];
    expect((await rubric(['stats', '--site', 'blog', ...where, '--report', file], fixture)).status).toBe(0);
    const html = readFileSync(file, 'utf8');
    expect(html).toContain('&lt;b&gt;Tea&lt;/b&gt; &amp; &quot;cake&quot;');
    expect(html).toContain('Source: &lt;img src=x&gt;');
    expect(html).toContain('<dd class="value">2</dd>');
    expect(html).not.toMatch(/<img|<script|<link|url\(|@import/);
  });

  test("cuts each link's clicks in a time zone, under a filter", async () => {
    const link = await createLink(fixture.database, { url: 'https://example.org/' });
    const lateEvening = now - 13 * 3600;
    await click(link, 'https://a.example/', 2, lateEvening);
    await click(link, 'https://b.example/', 3, lateEvening);
    const file = scratchFile('links.csv', '');
    const days = ['--from', today, '--to', today, '--time-zone', 'Asia/Kathmandu'];
    await rubricJson(['links', 'export', file, ...days, '--where', 'source=a.example'], fixture);
    const [row] = parse(readFileSync(file), { bom: true, columns: true });
    expect(row![`Clicks ${today} to ${today} Asia/Kathmandu`]).toBe('2');
  });
});

test("the HTTP API filters a user's own clicks, and refuses an unknown parameter by name", async () => {
  const { database } = fixture;
  const owner = await addUser(database, 'me@example.com', 'a long password');
  const own = await createLink(database, { url: 'https://example.org/', code: 'own', owner });
  await click(own, 'https://a.example/', 2);
  await click(own, 'https://b.example/', 3);
  await click(own, '', 7);
  await click(
    await createLink(database, { url: 'https://example.org/', code: 'other' }),
    'https://a.example/',
    20,
  );
  const { url } = await serveBlog(database);
  const signedIn = await fetch(`${url}/api/tokens`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ email: 'me@example.com', password: 'a long password' }),
  });
  const headers = { authorization: `Bearer ${(await signedIn.json()).token}` };
  const get = async (path: string) => (await fetch(`${url}/api${path}`, { headers })).json();

  expect(await get('/links/own/stats?source=a.example&source=b.example&timeZone=Asia/Tokyo')).toMatchObject({
    clicks: 5,
    visitors: null,
    timeZone: 'Asia/Tokyo',
  });
  expect(await get('/stats?source=a.example')).toMatchObject({
    total: 2,
    items: [{ name: 'own', count: 2 }],
  });
  expect(pairs((await get('/stats?by=source&limit=1')).items)).toEqual([['Direct', 7]]);
  expect((await get('/stats?link=other')).error.code).toBe('not-found');
  for (const path of ['/stats', '/links', '/links/own/stats'])
    expect((await get(`${path}?contry=DE`)).error).toMatchObject({
      code: 'bad-input',
      message: expect.stringContaining('contry'),
    });
});
