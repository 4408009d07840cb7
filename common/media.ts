import { FIELD_NAMES, storedText, type ArticleFields } from './article';
import { RubricError } from './errors';

export const MEDIA_LIMITS = {
  bytes: 50_000_000,
  /** Of one frame. */
  pixels: 100_000_000,
};

/** A file is named by the SHA-256 of the bytes that were added, so it is stored once however often it is used. */
const NAME = String.raw`[\da-f]{64}\.[a-z\d]{1,8}`;
const WHOLE_NAME = new RegExp(`^${NAME}$`);
const NAME_IN_ADDRESS = new RegExp(`(?<=/media/)${NAME}`, 'g');

export const isMediaName = (name: string) => WHOLE_NAME.test(name);

/** Any other file is a download. */
export const isPictureName = (name: string) => /\.(png|jpg|gif|webp|avif)$/.test(name);

/** The address under which the site and the window serve a file, or one of a picture's forms, such as `480.webp`. */
export const mediaPath = (name: string, form?: string) => `/media/${name}${form ? `/${form}` : ''}`;

export function parseMediaPath(path: string): { name: string; form?: string } | undefined {
  const [, name = '', form] = /^\/media\/([^/]+)(?:\/(\d{1,5}\.webp|share\.jpg))?$/.exec(path) ?? [];
  return isMediaName(name) ? { name, form } : undefined;
}

/** The names of the stored files that a text refers to. */
export const mediaIn = (text: string) => [...new Set(text.match(NAME_IN_ADDRESS))];

export const mediaOf = (article: ArticleFields) =>
  mediaIn(FIELD_NAMES.map((name) => storedText(article, name)).join('\n'));

export function refuseFile(fileName: string, reason: string): never {
  throw new RubricError('bad-input', `${fileName ? `“${fileName}”` : 'This image'} ${reason}`);
}

export function refuseIfTooLarge(bytes: number, fileName: string): void {
  if (bytes > MEDIA_LIMITS.bytes)
    refuseFile(fileName, `has ${Math.ceil(bytes / 1e6)} MB; the limit is ${MEDIA_LIMITS.bytes / 1e6} MB.`);
}

/** The filter of the Media screen and of `rubric media`. */
export function matchesMedia(
  item: { name: string; fileName: string; usedIn: { title: string }[] },
  { search = '', unused = false },
): boolean {
  if (unused && item.usedIn.length > 0) return false;
  const texts = [item.fileName, ...item.usedIn.map(({ title }) => title)];
  const wanted = search.trim().toLowerCase();
  return item.name === wanted || texts.some((text) => text.toLowerCase().includes(wanted));
}
