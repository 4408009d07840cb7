import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { escapeText } from 'entities';
import { ARTICLE_LIMITS, type Status } from '../../../common/article';
import { readDate } from './dates';
import { cutIntoRows, parseRow, type Row } from './ghost-rows';
import { importedId } from './imported-id';
import { orSkipped, refuse } from './item-faults';
import { figure, localImages } from './local-images';
import type { SourceEntry } from './source';

/** What the other tables say about the posts. They may stand after them in the file. */
interface Site {
  posts: { offset: number; length: number }[];
  /** Id → name. An internal tag has none. */
  tags: Map<string, string>;
  users: Map<string, string>;
  /** Post id → its tags, or its authors. */
  posts_tags: Map<string, Mention[]>;
  posts_authors: Map<string, Mention[]>;
  details: Map<string, { emailOnly: boolean; alt: string; caption: string }>;
  isPrivate: boolean;
}

type Mention = [id: string, order: number];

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

function mention(mentions: Map<string, Mention[]>, row: Row, id: unknown): void {
  const list = mentions.get(text(row.post_id)) ?? [];
  mentions.set(text(row.post_id), list);
  list.push([text(id), Number(row.sort_order) || 0]);
}

const NOTE_ROW = new Map<string, (site: Site, row: Row) => unknown>(
  Object.entries({
    users: (site, row) => site.users.set(text(row.id), text(row.name)),
    tags: (site, { id, name, visibility }) =>
      word(visibility) === 'internal' || word(name).startsWith('#') || site.tags.set(text(id), text(name)),
    posts_tags: (site, row) => mention(site.posts_tags, row, row.tag_id),
    posts_authors: (site, row) => mention(site.posts_authors, row, row.author_id),
    posts_meta: (site, row) =>
      site.details.set(text(row.post_id), {
        emailOnly: isOn(row.email_only),
        alt: text(row.feature_image_alt),
        caption: text(row.feature_image_caption),
      }),
    settings: (site, { key, value }) => (site.isPrivate ||= word(key) === 'is_private' && isOn(value)),
  } satisfies Record<string, (site: Site, row: Row) => unknown>),
);

async function* readSite(file: string): AsyncGenerator<SourceEntry, Site> {
  const site: Site = {
    ...{ posts: [], tags: new Map(), users: new Map(), isPrivate: false },
    ...{ posts_tags: new Map(), posts_authors: new Map(), details: new Map() },
  };
  const [{ size }, chunks] = [statSync(file), cutIntoRows(file)];
  for (;;) {
    const { done, value } = await chunks.next();
    if (done)
      return value.has('posts') ? site : refuse(`${file} has no list of "posts", so it is no Ghost export.`);
    for (const row of value) {
      if (row.table === 'posts') site.posts.push({ offset: row.offset, length: row.bytes.length });
      else NOTE_ROW.get(row.table)?.(site, parseRow(file, row));
    }
    if (value[0]) yield { read: (FIRST_PASS * value[0].offset) / size };
  }
}

const namesOf = (mentions: Mention[] = [], names: Map<string, string>) =>
  mentions.sort((left, right) => left[1] - right[1]).flatMap(([id]) => names.get(id) ?? []);

/** Why the public could not read all of a post, if so. */
function restriction(post: Row, site: Site): string | undefined {
  const [status, visibility] = [word(post.status), word(post.visibility) || 'public'];
  if (status === 'sent' || site.details.get(text(post.id))?.emailOnly) return 'It was only sent by e-mail';
  if (visibility === 'members') return 'It was for members only';
  if (visibility !== 'public') return 'It was for paying members only';
  if (/<!--kg-gated-block:begin [^>]{0,200}nonMember:false/.test(text(post.html)))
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

function* readPost(
  post: Row,
  item: string,
  site: Site,
  bringImages: ReturnType<typeof localImages>,
): Generator<SourceEntry> {
  const [id, slug, published] = [text(post.id), text(post.slug).trim(), text(post.published_at).trim()];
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

  const [image, details] = [text(post.feature_image), site.details.get(id)];
  const html =
    (image && `${figure(image, details?.alt, details?.caption)}\n`) +
    (text(post.html) || paragraphs(text(post.plaintext)));
  // The placeholder stands for the site's own origin.
  const body = yield* bringImages(html.replace(/__GHOST_URL__\/?/g, '/'), item, placesOfImage);
  const authors = namesOf(site.posts_authors.get(id) ?? [[text(post.author_id), 0]], site.users);
  const byline = authors.join(', ');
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
        tags: namesOf(site.posts_tags.get(id), site.tags),
        body,
      },
      aliases: slug ? [`/${slug}`] : [],
    },
  };
}

/** Reads a Ghost JSON export in two passes: everything but the posts, and then each post where it stands. */
export async function* readGhost(file: string): AsyncGenerator<SourceEntry> {
  const site = yield* readSite(file);
  const bringImages = localImages(realpathSync.native(path.dirname(file)));
  const descriptor = openSync(file, 'r');
  let buffer = Buffer.alloc(0);
  try {
    for (const [index, { offset, length }] of site.posts.entries()) {
      if (buffer.length < length) buffer = Buffer.alloc(length);
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
      const post = parseRow(file, { bytes, offset });
      const item = `${word(post.type) || 'post'} "${text(post.title) || text(post.slug)}"`;
      yield* orSkipped(item, readPost(post, item, site, bringImages));
      yield { read: FIRST_PASS + ((1 - FIRST_PASS) * (index + 1)) / site.posts.length };
    }
  } finally {
    closeSync(descriptor);
  }
}
