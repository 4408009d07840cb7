import type { Status } from '../../../common/article';
import { findDate } from '../../../common/dates';
import { RubricError } from '../../../common/errors';
import { htmlToText } from '../../../common/html-text';
import { canonicalPath } from '../../../common/slug';
import type { Comment } from '../comments';
import { importedId } from './imported-id';
import { orSkipped, refuse } from './item-faults';
import { bringPicture } from './local-images';
import type { SourceEntry } from './source';
import {
  closedTermName,
  findRuleType,
  restrictionOf,
  whyNoPublicComment,
  type SiteAccess,
} from './wordpress-access';
import { resolveBlocks } from './wordpress-blocks';
import { renderWordPressBody } from './wordpress-body';
import { renderCodeShortcodes } from './wordpress-code';
import { uploadsBeside } from './wordpress-images';
import { readSharedItems, type SharedItems } from './wordpress-shared';
import { childText, field, metaValues, readChannel, type Element } from './wordpress-xml';

/** What the items have in common. */
interface WordPressBlog extends SiteAccess {
  title: string;
  address: string;
  /** Login → display name. */
  authors: Map<string, string>;
  /** Read when the first post needs it. */
  shared?: SharedItems;
  bringUploads: ReturnType<typeof uploadsBeside>;
}

const STATUSES = new Map<string, Status>([
  ['publish', 'published'],
  ['future', 'scheduled'],
  ['draft', 'draft'],
  ['pending', 'draft'],
  ['trash', 'trash'],
]);

const NOT_ARTICLES = new Map([
  ['attachment', 'An export holds only the address of an attachment, and nothing is downloaded.'],
  ['nav_menu_item', 'Menu entries are not articles.'],
  ['wp_block', 'A reusable block is no article. Its text stands in the articles that use it.'],
]);

const SHORTCODE = /\[(gallery|audio|video|embed|playlist|wpvideo|youtube|contact-form[\w-]*)[\s\]]/;

/** WordPress itself keeps a comment to 65,525 characters. */
const LONGEST_FIELD = 100_000;
/** A parser opens each of these again in every later paragraph until it is closed, so their number would multiply. */
const FORMATTING_TAG = /(?<=<\/?)(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])/gi;

function plainText(html: string): string {
  if (html.length > LONGEST_FIELD)
    refuse(`A title, excerpt, name or comment has more than ${LONGEST_FIELD.toLocaleString()} characters.`);
  return htmlToText(html.replace(FORMATTING_TAG, 'span'));
}

const plainLine = (html: string) => plainText(html).replace(/\s+/g, ' ');

/** Drafts have no time in UTC, only `0000-00-00`; their local time then has to do. */
function dateOf(element: Element, name: string): number | undefined {
  const spelled = [field(element, `${name}_gmt`), field(element, name)].filter(
    (text) => text && !text.startsWith('0000'),
  );
  if (spelled.length === 0) return 0;
  return [spelled[0], field(element, 'pubdate'), spelled[1]].reduce<number | undefined>(
    (found, text = '') => found ?? findDate(text)?.time,
    undefined,
  );
}

function* readComments(item: Element, name: string) {
  const comments: Comment[] = [];
  const privateComments: string[] = [];
  for (const [index, element] of item.children.filter((child) => child.name === 'wp:comment').entries()) {
    const id = field(element, 'wp:comment_id') || String(index);
    const state = field(element, 'wp:comment_approved');
    let reason = whyNoPublicComment(element);
    if (reason) privateComments.push(`wp-${id}`);
    if (state === 'spam' || state === 'trash') reason = `WordPress had it in ${state}.`;
    if (reason) {
      yield { skipped: { item: `comment ${id} on ${name}`, reason } };
      continue;
    }
    const parent = field(element, 'wp:comment_parent');
    comments.push({
      id: `wp-${id}`,
      author: plainLine(field(element, 'wp:comment_author')),
      email: field(element, 'wp:comment_author_email'),
      date: dateOf(element, 'wp:comment_date') ?? 0,
      text: plainText(field(element, 'wp:comment_content')),
      approved: state === '1',
      ...(Number(parent) > 0 && { parent: `wp-${parent}` }),
    });
  }
  return { comments, privateComments };
}

const featuredId = (element: Element) => metaValues(element, '_thumbnail_id').find((id) => Number(id) > 0);

const needsSharedItems = (element: Element) =>
  featuredId(element) !== undefined || /wp:(core\/)?block\s/.test(childText(element, 'content:encoded'));

/** The text as readers got it, but for the featured image. */
function* readText(element: Element, item: string, site: WordPressBlog): Generator<SourceEntry, string> {
  const reasons = new Set<string>();
  const stored = childText(element, 'content:encoded');
  const shown = resolveBlocks(stored, site.shared?.reusableBlocks, (reason) => reasons.add(reason));
  for (const reason of reasons) yield { notice: { item, reason } };
  return renderWordPressBody(renderCodeShortcodes(shown));
}

function* withImages(item: string, site: WordPressBlog, html: string): Generator<SourceEntry, string> {
  const shortcode = SHORTCODE.exec(html)?.[1];
  if (shortcode)
    yield { notice: { item, reason: `Its [${shortcode}] shortcode needs WordPress, and stays as text.` } };
  return yield* site.bringUploads(html, item, site.address);
}

function* readCover(element: Element, item: string, site: WordPressBlog) {
  const id = featuredId(element);
  const featured = id === undefined ? undefined : site.shared?.attachments.get(id);
  if (id && !featured) yield { notice: { item, reason: 'Its featured image is not in the export.' } };
  if (!featured) return undefined;
  const src = yield* bringPicture(featured.address, (html) => site.bringUploads(html, item, site.address));
  return { src, alt: featured.alt, caption: plainLine(featured.captionHtml) };
}

const typeOf = (element: Element) => field(element, 'wp:post_type').toLowerCase() || 'post';

/** The item as the report names it. */
function nameOf(element: Element): string {
  const title = plainLine(field(element, 'title').slice(0, 200));
  return `${typeOf(element)} ${field(element, 'wp:post_id')}${title && ` "${title}"`}`;
}

function* readItem(
  element: Element,
  item: string,
  site: WordPressBlog,
): Generator<SourceEntry, undefined, undefined> {
  const type = typeOf(element);
  const number = field(element, 'wp:post_id');
  const state = field(element, 'wp:status').toLowerCase();
  const title = plainLine(field(element, 'title'));
  const date = dateOf(element, 'wp:post_date');
  const remark = (reason: string) => ({ item, reason });

  if (type !== 'post' && type !== 'page') {
    return yield {
      skipped: remark(NOT_ARTICLES.get(type) ?? `Only posts and pages are imported, not "${type}".`),
    };
  }
  if (state === 'auto-draft')
    return yield { skipped: remark('It is a blank that WordPress made by itself.') };
  if (date === undefined)
    return yield {
      skipped: remark(`Its date "${field(element, 'wp:post_date')}" is not YYYY-MM-DD HH:MM:SS.`),
    };

  let status = STATUSES.get(state);
  if (!status) yield { notice: remark(`It was ${state || 'without a status'}, so it is a draft.`) };
  const html = yield* readText(element, item, site);
  const restriction = restrictionOf(element, html, site);
  if (restriction && status !== 'trash') {
    status = 'draft';
    yield { notice: remark(`${restriction}, so it is a draft.`) };
  }
  const body = yield* withImages(item, site, html);
  const cover = yield* readCover(element, item, site);

  const { comments, privateComments } = yield* readComments(element, item);
  const login = field(element, 'dc:creator');
  const terms = element.children.filter(
    ({ name, attributes: { domain = 'category' } }) =>
      name === 'category' && /^(category|post_tag|tag)$/.test(domain),
  );
  const tags = terms.map(({ text }) => plainLine(text));
  const author = site.authors.get(login) ?? login;
  const excerpt = plainText(field(element, 'excerpt:encoded'));
  const commentTexts = comments.flatMap((comment) => [comment.author, comment.text]);
  if ([title, body, author, excerpt, ...tags, ...commentTexts].some((text) => text.includes('\ufffd')))
    yield { notice: remark('It has bytes that are not UTF-8. Each stands as \ufffd.') };

  const link = field(element, 'link');
  const slug = canonicalPath(field(element, 'wp:post_name')).slice(1);
  const formerSlugs = metaValues(element, '_wp_old_slug');
  const formerLinks = link.includes('?')
    ? []
    : formerSlugs.map((former) => link.replace(/[^/]+\/?$/, () => former));

  // Sites under development all call themselves localhost, so there the title tells them apart.
  const origin = /\/\/(localhost|127\.0\.0\.1)\b/.test(site.address)
    ? site.address + site.title
    : site.address;
  yield {
    item,
    article: {
      id: importedId(
        'wordpress',
        origin.replace(/^https?:|\/$/g, ''),
        number || field(element, 'guid') || link || title,
      ),
      fields: {
        kind: type,
        status: status ?? 'draft',
        title,
        slug,
        date,
        body,
        author,
        excerpt,
        tags,
        cover,
        commentsClosed: field(element, 'wp:comment_status') === 'closed',
      },
      aliases: [link, ...formerLinks, number && `/?${type === 'post' ? 'p' : 'page_id'}=${number}`].filter(
        Boolean,
      ),
      comments,
      privateComments,
    },
  };
}

/** Reads WordPress eXtended RSS, versions 1.0 to 1.2. */
export async function* readWordPress(file: string): AsyncGenerator<SourceEntry> {
  const site: WordPressBlog = {
    title: '',
    address: '',
    authors: new Map(),
    bringUploads: uploadsBeside(file),
    ruleType: await findRuleType(file),
    closedTerms: new Set(),
  };
  let version: string | undefined;
  function checkVersion() {
    if (version !== undefined && /^1\.[012]$/.test(version)) return;
    const found =
      version === undefined
        ? 'has no wp:wxr_version, so it is a feed and no WordPress export'
        : `is WXR ${version}; Rubric reads 1.0 to 1.2`;
    throw new RubricError('bad-input', `${file} ${found}.`);
  }

  for await (const { elements, read } of readChannel(file)) {
    for (const element of elements) {
      const text = element.text.trim();
      if (element.name === 'title') site.title = text;
      else if (element.name === 'link') site.address = text;
      else if (element.name === 'wp:wxr_version') version = text;
      else if (element.name === 'wp:category' || element.name === 'wp:tag') {
        const closed = closedTermName(element);
        if (closed) site.closedTerms.add(closed);
      } else if (element.name === 'wp:author' && field(element, 'wp:author_display_name')) {
        site.authors.set(
          field(element, 'wp:author_login'),
          plainLine(field(element, 'wp:author_display_name')),
        );
      } else if (element.name === 'item') {
        checkVersion();
        if (needsSharedItems(element)) site.shared ??= await readSharedItems(file);
        const item = nameOf(element);
        yield* orSkipped(item, readItem(element, item, site));
      }
    }
    yield { read };
  }
  checkVersion();
}
