import { basename, dirname, join } from 'node:path/posix';
import { escapeAttribute } from 'entities';
import { decodeOrKeep } from '../../../../common/link-address';
import { MANIFEST } from '../../export/layout';
import { firstText, listOf, toSettings } from '../front-matter';
import { importedId } from '../imported-id';
import { orSkipped, reasonOf, refuse } from '../item-faults';
import { figure, isRemote, localImages } from '../local-images';
import type { SourceEntry } from '../source';
import { oldAddress, oldAddresses } from './old-addresses';
import { cascadeOf, jekyllDefaults, readPage, readText, termsOf, type Default, type Page } from './page';
import { renderMarkdown } from './render';
import { findSite, isArticleFile, isWithin, listSite, type Site } from './site';
import { expandTemplates } from './templates';
import { visibilityOf } from './visibility';

const isSectionIndex = (file: string) => /^_index\./.test(basename(file));
const isHtml = (file: string) => /\.html?$/i.test(file);

/** Gives a function that finds a page's address by its file: from another's folder, from the top, or by name alone. */
function linkFinder(site: Site, defaults: Default[], files: string[]) {
  const bare = (file: string) => file.replace(/(\/index)?(\.(md|markdown|html))?\/?$/i, '');
  // Many sites have no such link, and this is the largest thing that an import holds.
  let byName: Map<string, string> | undefined;
  const fileAt = (place: string) =>
    (byName ??= new Map(
      files.flatMap((file) => [[basename(bare(file)), file] as const, [`/${bare(file)}`, file]]),
    )).get(bare(place));
  const addresses = new Map<string, string | undefined>();
  return (from: string, reference: string): string | undefined => {
    const [, name = '', anchor = ''] = /^([^#]*)(.*)$/s.exec(reference) ?? [];
    if (!name) return anchor || undefined;
    const file = [join('/', dirname(from), name), join('/', site.content, name), basename(name)]
      .map(fileAt)
      .find(Boolean);
    if (!file) return undefined;
    try {
      if (!addresses.has(file)) addresses.set(file, oldAddress(site, readPage(site, defaults, file)));
    } catch (error) {
      // That file is reported when its own turn comes.
      reasonOf(error);
      addresses.set(file, undefined);
    }
    const address = addresses.get(file);
    return address && encodeURI(decodeOrKeep(address).toWellFormed()) + anchor;
  };
}

interface Reading {
  site: Site;
  defaults: Default[];
  linkTo: ReturnType<typeof linkFinder>;
  bringImages: ReturnType<typeof localImages>;
  ids: Set<string>;
}

function placesOfImage({ address }: Site, { file }: Page, image: string): string[] {
  const base = address?.pathname.replace(/\/?$/, '/') ?? '/';
  const fromTop = image.startsWith(base) ? image.slice(base.length) : image;
  const tops = ['static', 'assets', 'content', '.'].map((folder) => join(folder, fromTop));
  return image.startsWith('/') ? tops : [join(dirname(file), image), ...tops];
}

function* renderBody(
  { site, linkTo, bringImages }: Reading,
  page: Page,
  text: string,
): Generator<SourceEntry, string> {
  const { file, matter } = page;
  const reasons = new Set<string>();
  const expanded = expandTemplates(text, {
    generator: site.generator,
    linkTo: (reference) => linkTo(file, reference),
    unrendered: (reason) => reasons.add(reason),
  });
  for (const reason of reasons) yield { notice: { item: file, reason } };

  const html = (isHtml(file) ? expanded : renderMarkdown(expanded)).replace(
    /(?<=<a href=")[^"<>:#]+\.(?:md|markdown)(?:#[^"<>]*)?(?=")/g,
    (reference) => escapeAttribute(linkTo(file, decodeOrKeep(reference)) ?? reference),
  );
  const places = (image: string) => placesOfImage(site, page, image);
  const body = yield* bringImages(html, file, places);

  const table = toSettings(matter.get('cover') ?? matter.get('image'));
  const cover =
    firstText(matter, 'cover', 'featured_image', 'feature_image', 'image') ||
    firstText(table, 'image', 'path', 'src');
  if (!cover || html.includes(cover)) return body;
  const shown = figure(cover, firstText(table, 'alt'));
  const stored = yield* bringImages(shown, file, places);
  return stored !== shown || isRemote(cover) ? `${stored}\n${body}` : body;
}

/** A site that names its address knows its pages by their files. Elsewhere a name needs a date to tell two sites apart. */
function idOf({ site, ids }: Reading, { file, stem, date }: Page, title: string): string {
  const host = site.address?.host ?? 'localhost';
  if (!/^(localhost|127\.|example\.(org|com)$)/.test(host))
    return importedId('markdown', host, site.address?.pathname ?? '', file);
  const identity = ['markdown', stem, date?.day ?? title];
  const usual = importedId(...identity);
  const id = ids.has(usual) ? importedId(...identity, file) : usual;
  ids.add(id);
  return id;
}

function* readFile(reading: Reading, file: string): Generator<SourceEntry> {
  const { site } = reading;
  if (isSectionIndex(file)) refuse('It is the index of a section, not an article.');
  const page = readPage(site, reading.defaults, file);
  const { matter, kind, name, date } = page;
  if (!page.hasMatter && !page.text.trim()) refuse('The file is empty.');
  if (matter.has('rubric'))
    refuse(`It is part of a Rubric export. Import the folder that holds ${MANIFEST}.`);
  if (
    !page.hasMatter &&
    !date &&
    (site.generator !== 'none' || isHtml(file) || /^(readme|licen[cs]e)$/i.test(name))
  )
    refuse('It has no front matter, so it is not an article.');
  if (site.generator === 'jekyll' && kind === 'page' && /^(index|404)$/.test(page.stem))
    refuse('Rubric makes the home page and the error page itself.');

  const { status, reason } = visibilityOf(page);
  if (reason) yield { notice: { item: file, reason } };
  if (!date && kind === 'post' && status === 'published')
    yield { notice: { item: file, reason: 'It has no date, so it is dated by its import.' } };

  const heading = firstText(matter, 'title') ? null : /^\s*# +(.+)\n?/.exec(page.text);
  const title = firstText(matter, 'title') || heading?.[1]?.trim() || name.replace(/[-_]+/g, ' ');
  const author = matter.get('author') ?? matter.get('authors');
  const fields = {
    ...{ kind, status, title, date: date?.time ?? 0 },
    slug: firstText(matter, 'slug') || name,
    author: listOf(author).join(', ') || firstText(toSettings(author), 'name'),
    excerpt: firstText(matter, 'summary', 'excerpt', 'description'),
    tags: [...termsOf(site, page, 'tag', 'tags'), ...termsOf(site, page, 'category', 'categories')],
    body: yield* renderBody(reading, page, page.text.slice(heading?.[0].length)),
  };
  yield {
    item: file,
    article: { id: idOf(reading, page, title), fields, aliases: oldAddresses(site, page) },
  };
}

/** Reads a Hugo or Jekyll site, a part of one, a plain folder of Markdown, or a single file. */
export function* readMarkdown(given: string): Generator<SourceEntry> {
  const site = findSite(given);
  const isAlone = site.generator === 'none' && isArticleFile(site.chosen);
  const listed = isAlone ? { files: [site.chosen], collections: [] } : listSite(site);
  const files = listed.files.filter(isArticleFile);
  const isChosen = (file: string) => isWithin(site.chosen, file);
  const chosen = files.filter(isChosen);
  if (chosen.length === 0)
    refuse(`${given} holds no Markdown to import. For WordPress or Ghost, give the export's file.`);

  const defaults = [...jekyllDefaults(site), ...cascadeOf('.', site.config)];
  for (const file of files.filter(isSectionIndex).sort((left, right) => left.length - right.length)) {
    try {
      defaults.push(...cascadeOf(dirname(file), readText(site, file).matter));
    } catch (error) {
      // It may say that its whole section is private, so the import cannot do without it.
      refuse(`${site.root}/${file}: ${reasonOf(error)}`);
    }
  }
  for (const item of listed.collections.filter(isChosen))
    yield {
      skipped: {
        item,
        reason: 'Of the folders that start with _, only _posts, _drafts and _pages are read.',
      },
    };
  for (const item of listed.files.filter(
    (file) => isChosen(file) && /\.(mdx|rmd|adoc|org|rst|textile)$/i.test(file),
  ))
    yield { skipped: { item, reason: 'Only Markdown and HTML are read.' } };

  const reading: Reading = {
    ...{ site, defaults, ids: new Set() },
    linkTo: linkFinder(site, defaults, files),
    bringImages: localImages(site.root),
  };
  for (const [index, file] of chosen.entries()) {
    yield* orSkipped(file, readFile(reading, file));
    yield { read: (index + 1) / chosen.length };
  }
}
