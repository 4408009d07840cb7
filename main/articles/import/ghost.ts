import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { escapeText } from 'entities';
import { ARTICLE_LIMITS, type Status } from '../../../common/article';
import { readDate } from '../../../common/dates';
import { htmlToText } from '../../../common/html-text';
import { cutIntoRows, isTooLarge, parseRow, titleOf, type Row } from './ghost-rows';
import { importedId } from './imported-id';
import { orSkipped, refuse } from './item-faults';
import { bringPicture, localImages } from './local-images';
import type { SourceEntry } from './source';

/** What the other tables say about the posts. They may stand after them in the file. */
interface GhostTables {
  /** Where each post is in the file. */
  offsets: number[];
  lengths: number[];
  /** Id → name. An internal tag has none. */
  tags: Map<string, string>;
  users: Map<string, string>;
  /** Post id → its tags and authors. */
  mentions: Map<string, Mention[]>;
  /** Equal mentions are one object, since there are few kinds and several for each post. */
  distinctMentions: Map<string, Mention>;
  details: Map<string, { emailOnly: boolean; alt: string; caption: string }>;
  isPrivate: boolean;
}

interface Mention {
  table: 'tags' | 'users';
  id: string;
  order: number;
}

/** The share of the work that the first pass through the file is. */
const FIRST_PASS = 0.15;

const STATUSES = new Map<string, Status>([
  ['published', 'published'],
  ['scheduled', 'scheduled'],
  ['draft', 'draft'],
]);

const text = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';
const word = (value: unknown) => text(value).trim().toLowerCase();
/** SQLite gives 1 where MySQL gives `true`, and settings are text. */
const isOn = (value: unknown) => value === true || /^(1|true)$/.test(word(value));

function noteMention(
  { mentions, distinctMentions }: GhostTables,
  row: Row,
  table: Mention['table'],
  id: unknown,
) {
  const post = text(row.post_id);
  const order = Number(row.sort_order) || 0;
  const key = `${table} ${order} ${text(id)}`;
  const mention = distinctMentions.get(key) ?? { table, id: text(id), order };
  distinctMentions.set(key, mention);
  const earlier = mentions.get(post) ?? [];
  // `push` would reserve room for sixteen more. A post past the limit of tags is skipped whatever the rest are.
  if (earlier.length <= 2 * ARTICLE_LIMITS.tags) mentions.set(post, earlier.concat(mention));
}

function noteDetails({ details }: GhostTables, row: Row) {
  const alt = text(row.feature_image_alt);
  const caption = text(row.feature_image_caption);
  const emailOnly = isOn(row.email_only);
  if (emailOnly || alt || caption) details.set(text(row.post_id), { emailOnly, alt, caption });
}

const NOTE_ROW = new Map<string, (site: GhostTables, row: Row) => unknown>(
  Object.entries({
    users: (site, row) => site.users.set(text(row.id), text(row.name)),
    tags: (site, { id, name, visibility }) =>
      word(visibility) === 'internal' || word(name).startsWith('#') || site.tags.set(text(id), text(name)),
    posts_tags: (site, row) => noteMention(site, row, 'tags', row.tag_id),
    posts_authors: (site, row) => noteMention(site, row, 'users', row.author_id),
    posts_meta: noteDetails,
    settings: (site, { key, value }) => (site.isPrivate ||= /^is_?private$/.test(word(key)) && isOn(value)),
  } satisfies Record<string, (site: GhostTables, row: Row) => unknown>),
);

async function* readTables(file: string): AsyncGenerator<SourceEntry, GhostTables> {
  const site: GhostTables = {
    offsets: [],
    lengths: [],
    tags: new Map(),
    users: new Map(),
    mentions: new Map(),
    distinctMentions: new Map(),
    details: new Map(),
    isPrivate: false,
  };
  const { size } = statSync(file);
  const chunks = cutIntoRows(file);
  for (;;) {
    const { done, value } = await chunks.next();
    if (done)
      return value.has('posts') ? site : refuse(`${file} has no list of "posts", so it is no Ghost export.`);
    for (const row of value) {
      if (row.table === 'posts') {
        site.offsets.push(row.offset);
        site.lengths.push(row.bytes.length);
      } else NOTE_ROW.get(row.table)?.(site, parseRow(file, row));
    }
    if (value[0]) yield { read: (FIRST_PASS * value[0].offset) / size };
  }
}

const namesOf = (site: GhostTables, post: string, table: Mention['table']) =>
  (site.mentions.get(post) ?? [])
    .filter((mention) => mention.table === table)
    .sort((left, right) => left.order - right.order)
    .flatMap(({ id }) => site[table].get(id) ?? []);

/** Why the public could not read all of a post, if so. */
function restriction(post: Row, site: GhostTables): string | undefined {
  const status = word(post.status);
  const visibility = word(post.visibility) || 'public';
  if (status === 'sent' || isOn(post.email_only) || site.details.get(text(post.id))?.emailOnly)
    return 'It was only sent by e-mail';
  if (visibility === 'members') return 'It was for members only';
  if (visibility !== 'public') return 'It was for paying members only';
  if (/<!--\s*kg-gated-block:begin(?![^>]{0,200}nonMember:"?true)/.test(text(post.html)))
    return 'Part of it was for members only';
  if (site.isPrivate) return 'The site was private';
  if (!STATUSES.has(status)) return `It was ${status || 'without a status'}`;
  return undefined;
}

const paragraphs = (plain: string) => plain.replace(/.+/g, (line) => `<p>${escapeText(line)}</p>`);

/** Ghost serves `/content/images/size/w600/a.png` from the file `content/images/a.png`. */
function placesOfImage(address: string): string[] {
  const name = /\/content\/(images\/.+)/.exec(address)?.[1]?.replace(/\/size\/\w+(\/format\/\w+)?/, '');
  return name ? [`content/${name}`, name] : [];
}

/** The placeholder stands for the site's own origin. */
const onThisSite = (html: string) => html.replace(/__GHOST_URL__\/?/g, '/');

function* readPost(
  post: Row,
  item: string,
  site: GhostTables,
  bringImages: ReturnType<typeof localImages>,
): Generator<SourceEntry> {
  const id = text(post.id);
  const slug = text(post.slug).trim();
  const published = text(post.published_at).trim();
  const identity = text(post.uuid) || id + slug || text(post.title) || refuse('It has no id, slug or title.');
  const date = published ? readDate(published).time : 0;
  const isUnrendered =
    !text(post.html) &&
    /"text":"[^"]|"markups".*\[0,\[.*?\],\d,"[^"]|"(html|markdown|src)":/.test(
      (text(post.lexical) || text(post.mobiledoc)).slice(0, 5000),
    );
  const held =
    restriction(post, site) ??
    (isUnrendered ? "The export has its text only in the form of Ghost's editor, and no HTML" : undefined);
  if (held) yield { notice: { item, reason: `${held}, so it is a draft.` } };
  if (text(post.codeinjection_head) || text(post.codeinjection_foot))
    yield { notice: { item, reason: 'Its code injection was left out.' } };

  if ((text(post.html) || text(post.plaintext)).length > ARTICLE_LIMITS.bodyBytes)
    refuse(`The text has more than ${ARTICLE_LIMITS.bodyBytes.toLocaleString()} bytes, which is the limit.`);
  const details = site.details.get(id);
  const bring = (html: string) => bringImages(html, item, placesOfImage);
  const body = yield* bring(onThisSite(text(post.html) || paragraphs(text(post.plaintext))));
  // Before Ghost 1.0 it was called `image`.
  const src = yield* bringPicture(onThisSite(text(post.feature_image) || text(post.image)), bring);
  const cover = src
    ? { src, alt: details?.alt ?? '', caption: htmlToText(details?.caption ?? '') }
    : undefined;
  const authors = namesOf(site, id, 'users');
  const byline = authors.join(', ') || (site.users.get(text(post.author_id)) ?? '');
  yield {
    item,
    article: {
      id: importedId('ghost', identity),
      fields: {
        kind: word(post.type) === 'page' || isOn(post.page) ? 'page' : 'post',
        status: (held ? undefined : STATUSES.get(word(post.status))) ?? 'draft',
        title: text(post.title).trim(),
        slug,
        date,
        author: byline.length > ARTICLE_LIMITS.author ? (authors[0] ?? '') : byline,
        excerpt: text(post.custom_excerpt).trim(),
        tags: namesOf(site, id, 'tags'),
        body,
        cover,
      },
      aliases: slug ? [`/${slug}`] : [],
    },
  };
}

/** Reads a Ghost JSON export in two passes: everything but the posts, and then each post where it stands. */
export async function* readGhost(file: string): AsyncGenerator<SourceEntry> {
  const site = yield* readTables(file);
  const bringImages = localImages(realpathSync.native(path.dirname(file)));
  const descriptor = openSync(file, 'r');
  let buffer = Buffer.alloc(0);
  try {
    for (const [index, offset] of site.offsets.entries()) {
      const length = site.lengths[index] ?? 0;
      if (buffer.length < length) buffer = Buffer.alloc(length);
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
      if (isTooLarge(bytes)) {
        const item = `post "${titleOf(bytes) ?? `at byte ${offset}`}"`;
        yield { skipped: { item, reason: 'It is many times larger than an article may be.' } };
        continue;
      }
      const post = parseRow(file, { bytes, offset });
      const item = `${word(post.type) || 'post'} "${text(post.title) || text(post.slug)}"`;
      yield* orSkipped(item, readPost(post, item, site, bringImages));
      yield { read: FIRST_PASS + ((1 - FIRST_PASS) * (index + 1)) / site.offsets.length };
    }
  } finally {
    closeSync(descriptor);
  }
}
