import path from 'node:path';
import { expect, it } from 'vitest';
import { mediaIn } from '../../common/media';
import { readStoredBytes } from '../../main/media/store';
import { titlesOf } from '../support/articles';
import { useDatabase } from '../support/database';
import { ghostExport, ghostFile, ghostPost } from '../support/ghost';
import { importing } from '../support/importing';
import { scratchFile } from '../support/scratch';
import { png, scratchSite } from '../support/scratch-site';

const fixture = useDatabase();
const { load, at } = importing(fixture);

it('brings posts and pages with their authors, public tags and old addresses', async () => {
  const file = ghostFile({
    posts: [
      ghostPost(1, {
        html: '<a href="__GHOST_URL__/post-2/">{"[\\</a>',
        published_at: '2020-05-01 10:00:00',
      }),
      ghostPost(2, { type: 'page', custom_excerpt: 'Short' }),
      ghostPost(3, { status: 'scheduled', published_at: '2999-01-01T00:00:00.000Z' }),
      ghostPost(4, { status: 'draft', published_at: null, html: null }),
    ],
    tags: [
      { id: 'a', name: 'C#' },
      { id: 'b', name: 'C++' },
      { id: 'c', name: '#secret', visibility: 'internal' },
    ],
    posts_tags: ['c', 'b', 'a'].map((id, index) => ({ post_id: 'p1', tag_id: id, sort_order: -index })),
    users: ['Desk', 'Guest'].map((name) => ({ id: name, name })),
    posts_authors: ['Desk', 'Guest'].map((id) => ({ post_id: 'p1', author_id: id })),
  });
  expect(await load(file)).toMatchObject({ posts: 3, pages: 1, created: 4, notices: [], skipped: [] });
  expect(await at('/post-1')).toMatchObject({
    ...{ url: '/posts/post-1', date: 1588327200, author: 'Desk, Guest', tags: ['C#', 'C++'] },
    body: '<a href="/post-2/">{"[\\</a>',
  });
  expect(await at('/post-2')).toMatchObject({ kind: 'page', url: '/post-2', excerpt: 'Short' });
  expect([(await at('/post-3')).status, (await at('/post-4')).status]).toEqual(['scheduled', 'draft']);
  expect(await load(file)).toMatchObject({ created: 0, unchanged: 4 });
});

it.each([
  ['paying members', { visibility: 'paid' }, {}],
  ['paying members', { visibility: 'tiers', status: 'scheduled' }, {}],
  ['for members', { visibility: 'members' }, {}],
  ['e-mail', { status: 'sent' }, {}],
  ['e-mail', {}, { posts_meta: [{ post_id: 'p1', email_only: 1 }] }],
  ['private', {}, { settings: [{ key: 'is_private', value: 'true' }] }],
  ['Part of it', { html: '<!--kg-gated-block:begin nonMember:false memberSegment:"status:-free" -->x' }, {}],
  ['Part of it', { html: '<!--kg-gated-block:begin memberSegment:"status:free" -->x' }, {}],
  ['e-mail', { email_only: true }, {}],
  ['no HTML', { html: null, lexical: '{"root":{"children":[{"text":"Words"}]}}' }, {}],
])('makes a draft, and says "%s", of %j %j', async (reason, post, tables) => {
  const { notices } = await load(ghostFile({ posts: [ghostPost(1, post)], ...tables }));
  expect(notices).toEqual([{ item: 'post "Post 1"', reason: expect.stringContaining(reason) }]);
  expect(await titlesOf(fixture.database, { status: 'draft' })).toEqual(['Post 1']);
});

it('takes images from a content folder beside the file, and reports the missing', async () => {
  const post = ghostPost(1, {
    feature_image: '__GHOST_URL__/content/images/size/w600/a.png',
    html: '<img src="__GHOST_URL__/content/images/a.png" srcset="x 2x"><img src="__GHOST_URL__/content/images/b.png">',
  });
  const folder = scratchSite({
    'ghost.json': JSON.stringify(ghostExport({ posts: [post] })),
    'content/images/a.png': png('a'),
  });
  const report = await load(path.join(folder, 'ghost.json'));
  expect(report).toMatchObject({ images: 1, notices: [{ item: 'post "Post 1": /content/images/b.png' }] });
  const { body, cover } = await at('/post-1');
  const [name] = mediaIn(body);
  expect(body).toBe(`<img src="/media/${name}"><img src="/content/images/b.png">`);
  expect(cover.src).toBe(`/media/${name}`);
  expect(await readStoredBytes(fixture.database, name)).toEqual(png('a'));
});

it('makes the cover of a feature image, also under the name that it had before Ghost 1.0', async () => {
  const src = 'https://cdn.example/a.png';
  const details = { post_id: 'p1', feature_image_alt: 'Sea', feature_image_caption: 'By <b>the desk</b>' };
  await load(
    ghostFile({
      posts: [ghostPost(1, { feature_image: src }), ghostPost(2, { image: src })],
      posts_meta: [details],
    }),
  );
  expect((await at('/post-1')).cover).toEqual({ src, alt: 'Sea', caption: 'By the desk' });
  expect(await at('/post-2')).toMatchObject({ body: '<p>Text 2</p>', cover: { src } });
});

it('reads records that span the chunks of a large file, however it is laid out', async () => {
  const posts = Array.from({ length: 8 }, (_, number) =>
    ghostPost(number, { html: '\\"}]é'.repeat(100_001) }),
  );
  await load(ghostFile({ posts }));
  expect((await at('/post-7')).body).toBe(posts[7].html);
  const spaced = JSON.stringify(ghostExport({ posts }).db[0], undefined, 2).replaceAll('\n', '\r\n');
  expect(await load(scratchFile('export.txt', `\ufeff${spaced}`))).toMatchObject({ unchanged: 8 });
});

const whole = JSON.stringify(ghostExport({ posts: [ghostPost(1, { title: 'Café' })] }));

it.each([
  ['other JSON', '{"name":"x"}', 'no Ghost export'],
  ['a file that was cut off', whole.slice(0, -30), 'ends in the middle'],
  ['a broken record', whole.replace('"slug":', '"slug"'), 'in the record at byte 52: The JSON is broken'],
  ['a fault between the records', whole.replace('"meta":', '"meta"'), 'The JSON is broken'],
  ['another encoding', Buffer.from(whole, 'latin1'), 'not UTF-8'],
  ['endless nesting', '['.repeat(100_000), 'nests more than 64 deep'],
])('refuses %s and writes nothing', async (_, content, message) => {
  await expect(load(scratchFile('ghost.json', content))).rejects.toThrow(message);
  expect(await titlesOf(fixture.database, { status: 'all' })).toEqual([]);
});
