import path from 'node:path';
import { expect, it } from 'vitest';
import { exportArticles } from '../../main/articles/export/export-articles';
import { readRedirects } from '../../main/redirects/store';
import { readSiteSettings, saveSiteSettings } from '../../main/site-settings';
import { unattended } from '../../main/task';
import { serveBlog } from '../support/blog';
import { useDatabase } from '../support/database';
import { ghostFile, ghostPost } from '../support/ghost';
import { importing } from '../support/importing';
import { scratchFile, scratchFolder } from '../support/scratch';
import { scratchSite } from '../support/scratch-site';
import { postMeta, wxr, wxrFile } from '../support/wxr';

const fixture = useDatabase();
const { load, at } = importing(fixture);

async function expectRedirects(expected) {
  const { get } = await serveBlog(fixture.database);
  const found = {};
  for (const address of Object.keys(expected)) {
    const { status, headers } = await get(address);
    found[address] = headers.location ?? status;
  }
  expect(found).toEqual(expected);
}

const category = (id, slug, name) =>
  `<wp:category><wp:term_id>${id}</wp:term_id><wp:category_nicename>${slug}</wp:category_nicename><wp:cat_name>${name}</wp:cat_name></wp:category>`;
const term = (domain, slug, name) => `<category domain="${domain}" nicename="${slug}">${name}</category>`;
const menuItem = (id, title, fields) => ({
  id,
  title,
  type: 'nav_menu_item',
  more:
    `${term('nav_menu', 'main', 'Main')}<wp:menu_order>${-id}</wp:menu_order>` +
    Object.entries<string>(fields)
      .map(([key, value]) => postMeta(`_menu_item_${key}`, value))
      .join(''),
});

it("keeps WordPress's addresses of terms, feeds, authors and archives, and a post's earlier dates", async () => {
  const more =
    term('category', 'ml', 'Machine Learning') +
    term('post_tag', '%e8%8c%b6-2', '茶') +
    postMeta('_wp_old_date', '2018-05-06') +
    postMeta('_wp_old_slug', 'former');
  const items = [
    { id: 1, more },
    { id: 2, status: 'draft', more: term('post_tag', 'plans', 'Secret plans') },
  ];
  await load(wxrFile(items, category(3, 'ml', 'Machine Learning') + category(4, 'empty', 'Empty')));
  await expectRedirects({
    '/category/ml/': '/tags/Machine%20Learning',
    '/category/science/ml/page/2/': '/tags/Machine%20Learning',
    '/?cat=3': '/tags/Machine%20Learning',
    '/tag/%e8%8c%b6-2/feed/': '/tags/%E8%8C%B6/feed.xml',
    '/category/empty/': '/tags',
    '/tag/plans/': '/tags',
    '/author/desk/': '/author/news-desk',
    '/2020/01/page/2/': '/archive/2020/01',
    '/?m=2020': '/archive/2020',
    '/2019/': 404,
    '/2018/post-1/': '/posts/post-1',
    '/2018/former/': '/posts/post-1',
  });
});

it("takes WordPress's settings and menu where the site has none, and no draft into the menu", async () => {
  await saveSiteSettings(fixture.database, { title: 'Mine' });
  const items = [
    menuItem(11, '', { type: 'post_type', object_id: 2 }),
    menuItem(12, '', { type: 'post_type', object_id: 1 }),
    menuItem(13, 'Shop', { type: 'custom', url: 'https://shop.example/' }),
    menuItem(14, '', { type: 'taxonomy', object_id: 3 }),
    { id: 1, type: 'page', title: 'About us' },
    { id: 2, type: 'page', status: 'draft' },
  ];
  const channel = `<description>Tea &amp;amp; cake</description><language>de-DE</language>${category(3, 'ml', 'ML')}`;
  expect((await load(wxrFile(items, channel))).settings.sort()).toEqual([
    'description',
    'headerMenu',
    'language',
  ]);
  expect(await readSiteSettings(fixture.database)).toMatchObject({
    title: 'Mine',
    description: 'Tea & cake',
    language: 'de-DE',
    headerMenu: 'ML /tags/ML\nShop https://shop.example/\nAbout us /2020/post-1/',
  });
});

it("takes Ghost's settings and tag addresses, and an export carries them on", async () => {
  const settings = {
    title: 'Leaf',
    locale: 'fr',
    accent_color: '#15171a',
    navigation: '[{"label":"Home","url":"/"}]',
  };
  await load(
    ghostFile({
      posts: [ghostPost(1)],
      posts_meta: [{ post_id: 'p1', meta_description: 'Found' }],
      tags: [{ id: 'a', name: 'C#', slug: 'c-sharp' }],
      posts_tags: [{ post_id: 'p1', tag_id: 'a' }],
      settings: Object.entries(settings).map(([key, value]) => ({ key, value })),
    }),
  );
  const redirects = await readRedirects(fixture.database);
  const folder = path.join(scratchFolder(), 'export');
  await exportArticles(fixture.database, { folder }, unattended);
  for (const shard of fixture.database.shards()) await shard.flushall();
  await load(folder);
  expect(await readRedirects(fixture.database)).toEqual(redirects);
  expect((await at('/post-1')).searchDescription).toBe('Found');
  expect(await readSiteSettings(fixture.database)).toMatchObject({
    title: 'Leaf',
    language: 'fr',
    accent: '#15171a',
    headerMenu: 'Home /',
  });
  await expectRedirects({ '/tag/c-sharp/rss/': '/tags/C%23/feed.xml' });
});

it("takes Hugo's settings, and the addresses of its terms and sections", async () => {
  await load(
    scratchSite({
      'hugo.toml': `title = "Leaf"\nlanguageCode = "nl"\n[taxonomies]\ntag = "tags"\nseries = "series"
        [[menu.main]]\nname = "Two"\nurl = "two/"\nweight = 2\n[[menu.main]]\nname = "One"\npageRef = "/one"\nweight = 1`,
      'content/notes/a.md': '---\ndate: 2020-01-02\ntags: [Green Tea]\nseries: [Pots]\n---\nText',
      'content/notes/b.md': '---\ndraft: true\ntags: [Secret Plans]\n---\nText',
    }),
  );
  expect(await readSiteSettings(fixture.database)).toMatchObject({
    title: 'Leaf',
    language: 'nl',
    headerMenu: 'One /one\nTwo /two/',
  });
  await expectRedirects({
    '/tags/green-tea/': '/tags/Green%20Tea',
    '/series/pots/index.xml': '/tags/Pots/feed.xml',
    '/notes/': '/',
    '/notes/index.xml': '/feed.xml',
    '/tags/secret-plans/': 404,
  });
});

it.each([
  [':::note\nMind *it*.\n:::', '<aside class="callout note">\n<p>Mind <em>it</em>.</p>\n</aside>\n'],
  [
    ':::danger[Hot]\n- One',
    '<aside class="callout warning">\n<p><strong>Hot</strong></p>\n<ul>\n<li>One</li>\n</ul>\n</aside>\n',
  ],
  [
    '> [!TIP]\n> Warm it.\n>\n> > Said',
    '<aside class="callout tip">\n<p>Warm it.</p>\n<blockquote>\n<p>Said</p>\n</blockquote>\n</aside>\n',
  ],
  ['```\n:::note\n```\n:::', '<pre><code>:::note\n</code></pre>\n<p>:::</p>\n'],
  [
    'Old[^a]\n\n[^a]: A book',
    '<p>Old<sup class="footnote-ref"><a href="#fn-1">1</a></sup></p>\n<section class="footnotes">\n<ol>\n<li id="fn-1"><p>A book</p>\n</li>\n</ol>\n</section>\n',
  ],
  [
    '{{< vimeo 12 >}}\n*After*',
    '<figure class="embed"><a href="https://vimeo.com/12">https://vimeo.com/12</a></figure>\n<p><em>After</em></p>\n',
  ],
])('makes the blocks of the editor from the Markdown %j', async (text, body) => {
  await load(scratchSite({ '2020-01-02-a.md': text }));
  expect((await at('/posts/a')).body).toBe(body);
});

it('leads each address to the article that WordPress had there, not to a former holder or a child page', async () => {
  const items = [
    { id: 1, more: postMeta('_wp_old_slug', 'post-2') + postMeta('_wp_old_slug', '') },
    { id: 2 },
    { id: 3, type: 'page', slug: 'about', more: '<wp:post_parent>9</wp:post_parent>' },
    { id: 4, type: 'page', slug: 'about' },
  ];
  const xml = wxr(items).replace('/2020/about/', '/team/about/').replace('/2020/about/', '/about/');
  await load(scratchFile('export.xml', xml));
  expect((await at('/about')).title).toBe('Post 4');
  await expectRedirects({
    '/2020/post-2/': '/posts/post-2',
    '/team/about/': '/about-2',
    '/2020/': '/archive/2020',
  });
});

it('lets neither a draft nor a nested page take the address of a published page', async () => {
  const page = (matter) => `---\n${matter}\n---\nText`;
  await load(
    scratchSite({
      '_config.yml': 'url: https://blog.example',
      'a.md': page('title: Next\npublished: false\nslug: tea\npermalink: /tea/'),
      'shop/tea.md': page('title: Nested'),
      'tea.md': page('title: Tea\npermalink: /tea/'),
    }),
  );
  expect((await at('/tea')).title).toBe('Tea');
  await expectRedirects({ '/tea': 200, '/shop/tea.html': '/tea-2' });
});

it('keeps the archives and the sitemap of a site that lay in a folder', async () => {
  const xml = wxr([{ id: 1 }]).replaceAll('https://blog.example', 'https://blog.example/old/diary');
  await load(scratchFile('export.xml', xml));
  await expectRedirects({
    '/old/diary/2020/01/': '/archive/2020/01',
    '/old/diary/date/2020/page/2/': '/archive/2020',
    '/old/diary/wp-sitemap.xml': '/sitemap.xml',
    '/old/diary/comments/feed/': '/feed.xml',
    '/comments/feed/': '/feed.xml',
    '/other/2020/01/': 404,
  });
});
