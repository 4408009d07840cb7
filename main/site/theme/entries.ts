// Posts as lists show them.
import { BLANK_ARTICLE } from '../../../common/article';
import type { PublicHeader } from '../../articles/public-articles';
import { byline, firstLetter, titleOf, type SiteContext } from './layout';
import { markup, type Markup } from './markup';
import { isShowable, pictureTag, type Pictures } from './pictures';

/** How wide a cover is drawn, as lists.css has it. A phone crops it to a square, which takes half as much again. */
const SIZES = {
  lead: '(min-width: 56rem) 44rem, calc(100vw - 2.5rem)',
  large: '(min-width: 64rem) 37rem, (min-width: 40rem) 45vw, 8.25rem',
  small: '(min-width: 64rem) 24rem, (min-width: 40rem) 45vw, 8.25rem',
};

interface EntryOptions {
  size: keyof typeof SIZES;
  /** Whether a post without a cover gets its initial, so that a row stays even. */
  holdsPlace?: boolean;
  isInView?: boolean;
  level?: 2 | 3;
  kicker?: string;
}

const hasCover = ({ cover }: PublicHeader) => isShowable(cover.src);

export const coversOf = (site: SiteContext, posts: PublicHeader[]) =>
  site.picturesOf(posts.filter(hasCover).map(({ id, cover }) => ({ ...BLANK_ARTICLE, id, cover })));

function pictureOf(post: PublicHeader, covers: Pictures, { size, holdsPlace, isInView }: EntryOptions) {
  if (!hasCover(post))
    return (
      holdsPlace && markup`<span class="picture initial" data-letter="${firstLetter(post.title)}"></span>`
    );
  // The title beside it says what the link leads to.
  return pictureTag({ src: post.cover.src, alt: '' }, covers, {
    className: 'picture',
    sizes: SIZES[size],
    loading: isInView ? 'eager' : 'lazy',
  });
}

export function entry(
  site: SiteContext,
  post: PublicHeader,
  covers: Pictures,
  options: EntryOptions,
): Markup {
  const { size, level = 2, kicker = post.tags[0] } = options;
  return markup`<article class="entry${size === 'lead' && ' lead'}">${pictureOf(post, covers, options)}<div>
${kicker && markup`<p class="kicker"><bdi>${kicker}</bdi></p>`}
<h${level} dir="auto"><a href="${post.href}">${titleOf(site, post)}</a></h${level}>
${post.excerpt && markup`<p class="excerpt" dir="auto">${post.excerpt}</p>`}
${byline(site, post)}
</div></article>\n`;
}

/** `top` is a list that opens its page. In a grid its first two posts are larger, so that ten fill their rows. */
export function entries(
  site: SiteContext,
  posts: PublicHeader[],
  covers: Pictures,
  place: 'top' | 'below-lead' | 'related',
): Markup {
  const isGrid = site.frame.layout === 'grid' || place === 'related';
  // Where most posts have no cover, the list is one of text, and the few covers are small.
  const hasCovers = 2 * posts.filter(hasCover).length >= posts.length;
  const twoFirst = isGrid && hasCovers && place === 'top' && posts.length !== 3;
  const items = posts.map((post, at) =>
    entry(site, post, covers, {
      size: twoFirst && at < 2 ? 'large' : 'small',
      holdsPlace: isGrid && hasCovers,
      isInView: place === 'top' && at < 2,
      level: place === 'related' ? 3 : 2,
    }),
  );
  return markup`<div class="entries${!isGrid && ' list'}${twoFirst && ' two-first'}${isGrid && !hasCovers && ' plain'}">\n${items}</div>`;
}
