import path from 'node:path';
import { readDate } from '../../../../common/dates';
import { articlePath, slugStem } from '../../../../common/slug';
import { listFiles } from '../files';
import { firstText, toSettings } from '../front-matter';
import { refuse } from '../item-faults';
import type { Remark } from '../source';
import { nameParts, readText, statedAliases, statedKind, usualTags, type Page } from './page';
import { isHtml, type SiteFolder } from './site';
import { visibilityOf } from './visibility';

function readPage(root: string, file: string, now: number): Page {
  const { matter: own, text } = readText(root, file);
  const matter = new Map([...toSettings(own?.get('params')), ...(own ?? [])]);
  const { folders, stem, day, name } = nameParts(file, path.basename(root));
  const published = /\d{4}/.test(firstText(matter, 'published')) ? ['published'] : [];
  const written = firstText(matter, 'publishdate', 'pubdate', ...published, 'date') || day;
  const date = written ? readDate(written) : undefined;
  const isNote = !own && !date;
  if (isNote && (isHtml(file) || /^(readme|licen[cs]e)$/i.test(name)))
    refuse('It has no front matter, so it is not an article.');

  const kind = statedKind(matter, folders[0]) ?? 'post';
  const slug = firstText(matter, 'slug') || name;
  const stated = firstText(matter, 'permalink', 'url');
  // The folder was never a site, so links between its files lead to where they will be.
  const address = /^[^:]+$/.test(stated)
    ? path.posix.join('/', stated)
    : articlePath(kind, slugStem({ slug, title: '' }));
  const closedFolder = folders.find((folder) => /^_?(drafts?|private|unpublished)$/i.test(folder));
  const visibility = visibilityOf(
    matter,
    {
      date,
      expiry: firstText(matter, 'expirydate', 'unpublishdate'),
      unbuilt: isNote ? 'It has no front matter' : closedFolder && `It is in the folder ${closedFolder}`,
    },
    now,
  );
  const aliases = statedAliases(matter).map((alias) =>
    /^(\/|https?:)/.test(alias) ? alias : path.posix.join(path.posix.dirname(address), alias),
  );
  return {
    file,
    matter,
    text,
    kind,
    visibility,
    name,
    stem,
    slug,
    date,
    address,
    aliases,
    tags: usualTags(matter, true),
  };
}

/** A folder of Markdown, or with `chosen` one file in it. A site further down has rules of its own for what is public. */
export function readPlainFolder(
  root: string,
  chosen: string,
  now: number,
  isSite: (folder: string) => boolean,
): SiteFolder {
  const leftOut: Remark[] = [];
  function enters(folder: string) {
    if (path.posix.basename(folder) === 'node_modules') return false;
    if (!isSite(path.join(root, folder))) return true;
    leftOut.push({ item: folder, reason: 'It is a Hugo or Jekyll site. Import it by itself.' });
    return false;
  }
  return {
    generator: 'none',
    root,
    config: new Map(),
    contentFolders: ['.'],
    staticFolders: ['static', 'assets', '.'],
    files: chosen === '.' ? listFiles(root, '.', enters) : [chosen],
    leftOut,
    readPage: (file) => readPage(root, file, now),
  };
}
