import { expect, it } from 'vitest';
import { readComments } from '../../main/articles/comments';
import { importArticles } from '../../main/articles/import/import-articles';
import { renderWordPressBody } from '../../main/articles/import/wordpress-body';
import { readCounts } from '../../main/articles/read-articles';
import { unattended } from '../../main/task';
import { putArticle, titlesOf } from '../support/articles';
import { readRedirects } from '../../main/redirects/store';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { scratchFile } from '../support/scratch';
import { png, scratchSite } from '../support/scratch-site';
import { wxr, wxrFile } from '../support/wxr';

const fixture = useDatabase();
const { load, at } = importing(fixture);
const comment = (id, approved) =>
  `<wp:comment><wp:comment_id>${id}</wp:comment_id><wp:comment_author>Reader</wp:comment_author><wp:comment_content><![CDATA[A<br>&amp; B]]></wp:comment_content><wp:comment_approved>${approved}</wp:comment_approved></wp:comment>`;

it('brings posts, pages, authors, terms, comments and old addresses', async () => {
  const more = `<category domain="category">Q&amp;amp;A</category><category domain="post_format">Aside</category>
    <wp:postmeta><wp:meta_key>_wp_old_slug</wp:meta_key><wp:meta_value>former</wp:meta_value></wp:postmeta>
    ${comment(1, 1)}${comment(2, 0)}${comment(3, 'spam')}`;
  const report = await load(
    wxrFile([
      {
        id: 1,
        title: 'Fish &amp; <em>chips</em>',
        slug: '%e9%ad%9a',
        tags: ['Food'],
        date: '2020-05-01 10:00:00',
        more,
      },
      { id: 2, type: 'page' },
      { id: 3, type: 'attachment' },
    ]),
  );
  expect(report).toMatchObject({ posts: 1, pages: 1, comments: 2, created: 2 });
  expect(report.skipped.map(({ item }) => item)).toEqual([
    'comment 3 on post 1 "Fish & chips"',
    'attachment 3 "Post 3"',
  ]);

  const article = await at('/2020/魚');
  expect(article).toMatchObject({
    title: 'Fish & chips',
    url: '/posts/魚',
    author: 'News desk',
    tags: ['Food', 'Q&A'],
    date: 1588327200,
  });
  expect((await at('/?p=1')).id).toBe(article.id);
  expect(await readRedirects(fixture.database)).toContainEqual({
    from: '/2020/former',
    to: '/2020/%e9%ad%9a/',
    origin: 'import',
  });
  expect(await readComments(fixture.database, article.id)).toMatchObject([
    { text: 'A\n& B', approved: true },
    { approved: false },
  ]);
  expect(await readCounts(fixture.database, [article])).toMatchObject([{ comments: 1 }]);
});

it('makes drafts of private and password-protected posts, and says so', async () => {
  const { notices } = await load(
    wxrFile([
      { id: 1, status: 'private' },
      { id: 2, more: '<wp:post_password>x</wp:post_password>' },
      {
        id: 3,
        status: 'future',
        date: '2999-01-01 00:00:00',
        more: '<wp:post_password>x</wp:post_password>',
      },
      { id: 4, status: 'draft', date: '0000-00-00 00:00:00' },
    ]),
  );
  expect(notices).toHaveLength(3);
  expect(await titlesOf(fixture.database, { status: 'draft' })).toHaveLength(4);
});

it('duplicates nothing and overwrites no edit when run again', async () => {
  const items = [{ id: 1 }, { id: 2 }, { id: 3, more: comment(1, 1) }, { id: 4 }];
  await load(wxrFile(items));
  await putArticle(fixture.database, { id: (await at('/?p=1')).id, body: 'Mine' });
  await putArticle(fixture.database, { id: (await at('/?p=4')).id, slug: 'my-slug', date: 5 });
  expect(await load(wxrFile(items))).toMatchObject({ created: 0, updated: 0, unchanged: 4 });

  const newer = wxrFile([
    { id: 1, body: 'Theirs' },
    { id: 2, body: 'Theirs' },
    { id: 3, more: comment(1, 1) + comment(2, 1) },
    { id: 4, slug: 'other', body: 'Theirs' },
  ]);
  expect(await load(newer)).toMatchObject({ updated: 3, skipped: [{ item: 'post 1 "Post 1"' }] });
  expect(await load(newer)).toMatchObject({
    updated: 0,
    unchanged: 3,
    skipped: [{ item: 'post 1 "Post 1"' }],
  });
  expect([(await at('/?p=1')).body, (await at('/?p=2')).body]).toEqual(['Mine', '<p>Theirs</p>']);
  expect(await at('/?p=4')).toMatchObject({ slug: 'my-slug', date: 5 });
  expect(await readCounts(fixture.database, [await at('/?p=3')])).toMatchObject([{ comments: 2 }]);
});

it('names the line of a broken file, and keeps only whole articles', async () => {
  const text = wxr([{ id: 1 }, { id: 2 }]).replace('<wp:post_id>2</wp:post_id>', '<wp:post_id>2</wp:oops>');
  const line = text.split('\n').findIndex((content) => content.includes('oops')) + 1;
  await expect(load(scratchFile('broken.xml', text))).rejects.toThrow(`line ${line}: the XML is broken`);
  expect(await titlesOf(fixture.database)).toEqual(['Post 1']);
});

it.each([
  ['an empty file', '', 'not a WordPress export'],
  ['another kind of XML', '<html></html>', 'not a WordPress export'],
  ['a plain feed', '<rss><channel><item/></channel></rss>', 'no wp:wxr_version'],
  ['a file that was cut off', wxr([{ id: 1 }]).slice(0, -40), 'ends in the middle'],
  ['UTF-16', Buffer.from(`\ufeff${wxr([{ id: 1 }])}`, 'utf16le'), 'not UTF-8'],
  [
    'an entity of its own',
    `<!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><title>&a;</title>`,
    'Invalid character entity',
  ],
])('refuses %s', async (_, content, message) => {
  await expect(load(scratchFile('file.xml', content))).rejects.toThrow(message);
});

it('reads a file saved with a byte order mark and Windows line ends as the same', async () => {
  const text = wxr([{ id: 1, body: 'One\n\nTwo' }]);
  await load(scratchFile('a.xml', text));
  expect(await load(scratchFile('b.xml', `\ufeff${text.replaceAll('\n', '\r\n')}`))).toMatchObject({
    unchanged: 1,
  });
});

it('skips an article past a limit and goes on', async () => {
  const report = await load(wxrFile([{ id: 1, title: 'x'.repeat(1001) }, { id: 2 }]));
  expect(report).toMatchObject({
    created: 1,
    skipped: [{ reason: 'The title has 1,001 characters; the limit is 1,000.' }],
  });
});

it('brings thousands of comments on one post, once', async () => {
  const file = wxrFile([{ id: 1, more: Array.from({ length: 1200 }, (_, id) => comment(id, 1)).join('') }]);
  expect([await load(file), await load(file)]).toMatchObject([{ created: 1 }, { unchanged: 1 }]);
  expect(await readCounts(fixture.database, [await at('/?p=1')])).toMatchObject([{ comments: 1200 }]);
});

it('reports progress through a 30 MB export', async () => {
  const body = `<!-- wp:paragraph --><p>${'word '.repeat(20_000)}</p>`;
  const fractions = [];
  const file = wxrFile(Array.from({ length: 300 }, (_, id) => ({ id: id + 1, body })));
  const report = await importArticles(
    fixture.database,
    { paths: [file] },
    { ...unattended, report: ({ fraction }) => fractions.push(fraction) },
  );
  expect([report.created, fractions.length > 100, fractions.at(-1)]).toEqual([300, true, 1]);
});

it.each([
  ['One\n\nTwo <em>a\n\nb</em>\nthree', '<p>One</p>\n\n<p>Two <em>a\n\nb</em><br>\nthree</p>'],
  [
    '<h2>A</h2>\nText\n<!--more-->\n\n<pre>a\n\nb</pre>',
    '<h2>A</h2>\n<p>Text</p>\n<!--more-->\n\n<pre>a\n\nb</pre>',
  ],
  ['<p class="a">One\n\nTwo', '<p class="a">One</p>\n\n<p>Two</p>'],
  ['<script>a("<b>")\n\nb()</script>\n\n1 < 2', '<script>a("<b>")\n\nb()</script>\n\n<p>1 < 2</p>'],
  ['<img alt="a > b">\nText', '<p><img alt="a > b"><br>\nText</p>'],
  ['<blockquote>A\n\nB</blockquote>', '<blockquote><p>A</p>\n\n<p>B</p></blockquote>'],
  ['<p>A</p>\n\n<ul>\n<li>B</li>\n</ul>\n', '<p>A</p>\n\n<ul>\n<li>B</li>\n</ul>\n'],
])('gives a classic body its paragraphs: %j', (stored, shown) => {
  expect(renderWordPressBody(stored)).toBe(shown);
});

const meta = (key, value) =>
  `<wp:postmeta><wp:meta_key>${key}</wp:meta_key><wp:meta_value>${value}</wp:meta_value></wp:postmeta>`;

it('makes the featured image the cover, even if its attachment comes later, and says when there is none', async () => {
  const more = `<wp:attachment_url>https://cdn.example/a.png</wp:attachment_url>${meta('_wp_attachment_image_alt', 'A "boat"')}`;
  const { notices } = await load(
    wxrFile([
      { id: 1, more: meta('_thumbnail_id', 3) },
      { id: 2, more: meta('_thumbnail_id', 9) },
      { id: 3, type: 'attachment', more },
    ]),
  );
  expect(await at('/posts/post-1')).toMatchObject({
    body: '<p>Text 1</p>',
    cover: { src: 'https://cdn.example/a.png', alt: 'A "boat"', caption: '' },
  });
  expect(notices).toContainEqual({
    item: 'post 2 "Post 2"',
    reason: 'Its featured image is not in the export.',
  });
});

it("says that images stay on the old site, and brings them once its uploads are there, but no other site's", async () => {
  const other = '<img src="https://other.example/wp-content/uploads/2020/a.png">';
  const body = `<img src="http://www.blog.example/wp-content/uploads/2020/a.png?w=300">${other}`;
  const folder = scratchSite({
    'export.xml': wxr([
      { id: 1, body },
      { id: 2, body: other },
    ]),
  });
  expect((await load(`${folder}/export.xml`)).notices).toEqual([
    {
      item: expect.stringMatching(/^post 1 .*a\.png/),
      reason: expect.stringContaining('put wp-content/uploads beside'),
    },
  ]);
  scratchSite({ 'uploads/2020/a.png': png('a') }, folder);
  expect(await load(`${folder}/export.xml`)).toMatchObject({ images: 1, updated: 1, notices: [] });
  expect((await at('/posts/post-1')).body.replace(/\w{64}/, 'digest')).toBe(
    `<p><img src="/media/digest.png">${other}</p>`,
  );
});

it('keeps threads, and comments that were closed', async () => {
  const reply = comment(2, 1).replace(
    '</wp:comment>',
    '<wp:comment_parent>1</wp:comment_parent></wp:comment>',
  );
  await load(
    wxrFile([{ id: 1, more: `<wp:comment_status>closed</wp:comment_status>${comment(1, 1)}${reply}` }]),
  );
  const { id, commentsClosed } = await at('/?p=1');
  const parents = (await readComments(fixture.database, id)).map(({ parent }) => parent);
  expect([commentsClosed, parents]).toEqual([true, [undefined, 'wp-1']]);
});
