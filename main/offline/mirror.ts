import { appendFile, mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { fieldsOf, type Article, type ArticleHeader } from '../../common/article';
import type { Counts } from '../../common/article-query';
import { batches } from '../../common/batches';
import { foldTag } from '../../common/tags';
import type { StoredArticle } from '../articles/read-articles';
import type { SiteSettings } from '../site-settings';
import { unlessMissing } from '../stored-file';
import { fileNameOf } from './drafts';
import { searchWords } from './search-words';

/** What is kept in memory of each article: enough to list, query and search it. */
export interface Entry {
  header: ArticleHeader;
  counts: Counts;
  foldedTags: string[];
  words: string;
  version: string;
  contentKey: string;
  bodyLength: number;
}

type Line = { entry: Entry } | { removed: string } | { cursor: number } | { site: SiteSettings };

/**
 * A copy of the server's articles: a log of entries in which the last line about an article counts, and a file
 * for each text. It can always be fetched again, so it is not synced to disk, and a torn line is passed over.
 */
export interface Mirror {
  entries: ReadonlyMap<string, Entry>;
  /** The last change of the server's feed that it has; `undefined` before it has been filled. */
  cursor: () => number | undefined;
  setCursor: (cursor: number) => Promise<void>;
  siteSettings: () => SiteSettings | undefined;
  setSiteSettings: (site: SiteSettings) => Promise<void>;
  put: (article: StoredArticle, counts?: Counts) => Promise<void>;
  setCounts: (id: string, counts: Counts) => Promise<void>;
  remove: (id: string) => Promise<void>;
  read: (id: string) => Promise<Article | undefined>;
  /** Resolves when all that was asked so far has been written. */
  settled: () => Promise<void>;
}

export function toEntry(
  article: Article & Partial<StoredArticle>,
  counts: Counts = { comments: 0, views: 0, likes: 0 },
): Entry {
  const { id, url, updated, version = '', contentKey = '' } = article;
  const { body, ...fields } = fieldsOf(article);
  const header = { ...fields, id, url, updated };
  return {
    header,
    counts,
    foldedTags: fields.tags.map(foldTag),
    words: searchWords(article),
    version,
    contentKey,
    bodyLength: body.length,
  };
}

const serialize = (lines: Line[]) => lines.map((line) => `\n${JSON.stringify(line)}`).join('');

export async function openMirror(parent: string, onChange: () => void): Promise<Mirror> {
  // The folder's name is the format's version. A later format starts afresh in another.
  const folder = path.join(parent, 'mirror-1');
  const log = path.join(folder, 'entries.ndjson');
  const textFile = (id: string) => path.join(folder, fileNameOf(id));
  const entries = new Map<string, Entry>();
  let [cursor, lineCount]: [number | undefined, number] = [undefined, 0];
  let site: SiteSettings | undefined;

  function apply(line: Line) {
    lineCount++;
    if ('entry' in line) entries.set(line.entry.header.id, line.entry);
    else if ('removed' in line) entries.delete(line.removed);
    else if ('site' in line) site = line.site;
    else cursor = line.cursor;
  }

  await mkdir(folder, { recursive: true, mode: 0o700 }).catch(() => undefined);
  for await (const text of (await open(log).catch(unlessMissing))?.readLines() ?? []) {
    try {
      apply(JSON.parse(text) as Line);
    } catch {
      // Torn by a crash. The next sweep fetches what is missing.
    }
  }

  async function compact() {
    const lines: Line[] = [
      ...[...entries.values()].map((entry) => ({ entry })),
      ...(cursor === undefined ? [] : [{ cursor }]),
      ...(site ? [{ site }] : []),
    ];
    await rm(`${log}.new`, { force: true });
    for (const batch of batches(lines, 500)) await appendFile(`${log}.new`, serialize(batch));
    await rename(`${log}.new`, log);
    lineCount = lines.length;
  }

  let writing = Promise.resolve();
  const unwritten: Line[] = [];
  function record(line: Line): Promise<void> {
    apply(line);
    if ('entry' in line || 'removed' in line) onChange();
    if (unwritten.push(line) > 1) return writing;
    return (writing = writing
      .then(() => appendFile(log, serialize(unwritten.splice(0))))
      .then(() => (lineCount > 2 * entries.size + 1000 ? compact() : undefined))
      // With a full disk the mirror goes on in memory.
      .catch(() => undefined));
  }

  return {
    entries,
    cursor: () => cursor,
    setCursor: (next) => record({ cursor: next }),
    siteSettings: () => site,
    async setSiteSettings(next) {
      if (!isDeepStrictEqual(site, next)) await record({ site: next });
    },
    async put(article, counts = entries.get(article.id)?.counts) {
      const entry = toEntry(article, counts);
      const text = JSON.stringify({ ...entry.header, body: article.body });
      // Without its text on disk, an entry gets no version, so that it is fetched again.
      await writeFileAtomic(textFile(article.id), text, { fsync: false }).catch(() => (entry.version = ''));
      await record({ entry });
    },
    async setCounts(id, counts) {
      const entry = entries.get(id);
      if (entry && !isDeepStrictEqual(entry.counts, counts)) await record({ entry: { ...entry, counts } });
    },
    async remove(id) {
      if (entries.has(id)) await Promise.all([record({ removed: id }), rm(textFile(id), { force: true })]);
    },
    read: (id) =>
      readFile(textFile(id), 'utf8')
        .then((text) => JSON.parse(text) as Article)
        .catch(() => undefined),
    settled: () => writing,
  };
}
