// A stored body has plain <img> tags. This adds what a browser or a feed reader needs to load them well.
import type { ArticleFields } from '../../../common/article';
import { mediaPath, parseMediaPath } from '../../../common/media';
import type { MediaDetails } from '../../media/store';
import { Markup, markup } from './markup';
import { attributeOf } from './tags';

/** By name. A picture that is not among them is shown as its tag has it. */
export type Pictures = ReadonlyMap<string, Pick<MediaDetails, 'width' | 'height' | 'forms'>>;

/** How wide a picture is drawn, as the style sheet has it, by the class of the figure around it. */
const SIZES = {
  column: '(min-width: 46rem) 42rem, calc(100vw - 2.5rem)',
  wide: '(min-width: 68rem) 64rem, calc(100vw - 2.5rem)',
  full: '100vw',
  gallery: '(min-width: 46rem) 32rem, calc(100vw - 2.5rem)',
};
type Place = keyof typeof SIZES;

const PLACES: [RegExp, Place][] = [
  [/[" -]gallery\b/, 'gallery'],
  [/([" -]|align)full[" ]/, 'full'],
  [/([" -]|align)wide[" ]/, 'wide'],
];

/** The sanitiser has written these tags, so each attribute is in double quotes and holds no `>`. */
const TAGS = /<\/?figure\b[^>]*>|<img\b[^>]*>/g;
const without = (tag: string, names: string) =>
  tag.replace(new RegExp(` (${names})(="[^"]*")?(?=[ />])`, 'g'), '');

function find(pictures: Pictures, address: string) {
  const name = parseMediaPath(address.replace(/^https?:\/\/[^/]+/, ''))?.name ?? '';
  const details = pictures.get(name);
  return details && { ...details, name };
}

/** The address of the form that every feed reader and share card takes. */
export function shareAddress(pictures: Pictures, address: string): string {
  return find(pictures, address)?.forms.includes('share.jpg') ? `${address}/share.jpg` : address;
}

export interface SharedPicture {
  /** Absolute. */
  address: string;
  alt: string;
  width?: number;
  height?: number;
}

type Source = Pick<ArticleFields['cover'], 'src' | 'alt'>;

/** Whether an address is one of a picture on this site or another. An editor can type any text in its place. */
export const isShowable = (src: string) => /^(\/|https?:\/\/)/i.test(src);

export function sharedPicture(
  pictures: Pictures,
  { src, alt }: Source,
  base: string,
): SharedPicture | undefined {
  const shared = shareAddress(pictures, src);
  const address = src && URL.parse(shared, base)?.href;
  if (!address || !isShowable(address)) return undefined;
  // The form for sharing has a size of its own.
  const { width, height } = (shared === src && find(pictures, src)) || {};
  return { address, alt, width, height };
}

/** Empty for a picture that has only one width. */
function srcsetOf({ name, width = 0, forms }: NonNullable<ReturnType<typeof find>>): string {
  const sources = new Map(
    forms.filter((form) => form.endsWith('.webp')).map((form) => [parseInt(form), mediaPath(name, form)]),
  );
  if (sources.size > 0 && !sources.has(width)) sources.set(width, mediaPath(name));
  return [...sources].map(([formWidth, address]) => `${address} ${formWidth}w`).join(', ');
}

/** A picture that the theme places itself, such as a cover in a list. */
export function pictureTag(
  { src, alt }: Source,
  pictures: Pictures,
  { className, sizes, loading }: { className?: string; sizes: string; loading: 'eager' | 'lazy' },
): Markup {
  const picture = find(pictures, src);
  const srcset = picture && srcsetOf(picture);
  const size = !!picture?.width && markup` width="${picture.width}" height="${picture.height}"`;
  return markup`<img${className && markup` class="${className}"`} src="${src}" alt="${alt}" loading="${loading}"${size}${srcset && markup` srcset="${srcset}" sizes="${sizes}"`}>`;
}

function responsiveTag(tag: string, pictures: Pictures, place: Place, loading: string): string {
  const picture = find(pictures, attributeOf(tag, 'src') ?? '');
  let added = attributeOf(tag, 'loading') ? '' : ` loading="${loading}"`;
  if (picture?.width && picture.height) {
    const { width, height } = picture;
    // A width that the author gave holds, and the height follows from it.
    const given = Number(attributeOf(tag, 'width')) || undefined;
    added += ` width="${given ?? width}" height="${Math.round((height * (given ?? width)) / width)}"`;
    tag = without(tag, 'width|height|srcset|sizes');
    const srcset = srcsetOf(picture);
    if (srcset) added += ` srcset="${srcset}" sizes="${given && given < 640 ? `${given}px` : SIZES[place]}"`;
  }
  return tag.replace(/ ?\/?>$/, `${added}>`);
}

/** For a page: dimensions, so that nothing moves while it loads, a choice of widths, and lazy loading. */
export function withResponsivePictures(body: Markup, pictures: Pictures, loading = 'lazy'): Markup {
  const figures: Place[] = [];
  return new Markup(
    body.text.replace(TAGS, (tag) => {
      const place = figures.at(-1) ?? 'column';
      if (tag.startsWith('<img')) return responsiveTag(tag, pictures, place, loading);
      if (tag.startsWith('</')) figures.pop();
      else figures.push(PLACES.find(([pattern]) => pattern.test(tag))?.[1] ?? place);
      return tag;
    }),
  );
}

export const withFeedPictures = (body: Markup, pictures: Pictures) =>
  new Markup(body.text.replace(/(?<=<img\b[^>]* src=")[^"]*/g, (address) => shareAddress(pictures, address)));

/** An article's cover, as HTML for the sanitiser. */
export const coverHtml = ({ src, alt, caption }: ArticleFields['cover']) =>
  src
    ? markup`<figure class="cover wide"><img src="${src}" alt="${alt}">${caption && markup`<figcaption dir="auto">${caption}</figcaption>`}</figure>`
        .text
    : '';
