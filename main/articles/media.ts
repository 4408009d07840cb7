import { createHash } from 'node:crypto';
import { ARTICLE_LIMITS } from '../../common/article';
import { RubricError } from '../../common/errors';
import type { Database } from '../redis/database';

/** Each format by the bytes that it starts with. SVG is left out because it can hold scripts. */
const FORMATS = {
  png: /^\x89PNG/,
  jpg: /^\xff\xd8\xff/,
  gif: /^GIF8/,
  webp: /^RIFF....WEBP/s,
  avif: /^....ftypavi[fs]/s,
};

const NAME = `[\\da-f]{64}\\.(?:${Object.keys(FORMATS).join('|')})`;

export const isImageName = (name: string) => new RegExp(`^${NAME}$`).test(name);

/** The address under which the site and the window both serve an image. */
export const imagePath = (name: string) => `/media/${name}`;

/** The names of the stored images that a body refers to. */
export const imagesIn = (body: string) => [...new Set(body.match(new RegExp(`(?<=/media/)${NAME}`, 'g')))];

/** An image is named by its content, so it is stored once however often it is used. */
export function nameImage(bytes: Buffer): string {
  if (bytes.length > ARTICLE_LIMITS.imageBytes) {
    const [size, limit] = [bytes.length, ARTICLE_LIMITS.imageBytes].map((count) => (count / 1e6).toFixed(1));
    throw new RubricError(
      'bad-input',
      `This image has ${String(size)} MB; the limit is ${String(limit)} MB.`,
    );
  }
  const start = bytes.toString('latin1', 0, 12);
  const [format] = Object.entries(FORMATS).find(([, signature]) => signature.test(start)) ?? [];
  if (!format) throw new RubricError('bad-input', 'An image must be a PNG, JPEG, GIF, WebP or AVIF file.');
  return `${createHash('sha256').update(bytes).digest('hex')}.${format}`;
}

/** Stores an image unless the server has it. The bytes are fetched only if they are needed. */
export async function ensureImage(
  { redis, keys }: Database,
  name: string,
  load: () => Promise<Buffer | undefined>,
) {
  if (await redis.exists(keys.media(name))) return;
  const bytes = await load();
  if (bytes) await redis.set(keys.media(name), bytes, 'NX');
}

export async function readImage({ redis, keys }: Database, name: string): Promise<Buffer | undefined> {
  return (isImageName(name) && (await redis.getBuffer(keys.media(name)))) || undefined;
}
