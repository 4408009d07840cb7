import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { reasonOf } from './item-faults';
import { figure, isRemote, localImages } from './local-images';
import type { SourceEntry } from './source';
import { field, metaValues, readChannel } from './wordpress-xml';

const UPLOADS = '/wp-content/uploads/';

export type FeaturedImages = Map<string, { address: string; html: string }>;

/** Each attachment as a figure, by its id. They may stand after their posts, so this is a pass of its own. */
export async function readAttachments(file: string): Promise<FeaturedImages> {
  const images: FeaturedImages = new Map();
  try {
    for await (const { elements } of readChannel(file)) {
      for (const element of elements) {
        const address = field(element, 'wp:attachment_url');
        if (!address) continue;
        const [alt] = metaValues(element, '_wp_attachment_image_alt');
        const html = figure(address, alt, field(element, 'excerpt:encoded'));
        // Copies, because a piece of a string keeps all of it alive.
        images.set(...structuredClone([field(element, 'wp:post_id'), { address, html }] as const));
      }
    }
  } catch (error) {
    // The main pass comes upon the same fault, and reports it.
    reasonOf(error);
  }
  return images;
}

const hostOf = (address: string) => /^(?:https?:)?\/\/(?:www\.)?([^/]+)/i.exec(address)?.[1]?.toLowerCase();

/** Gives a function that brings a body's images from a copy of the site's uploads beside the export. */
export function uploadsBeside(file: string) {
  const root = realpathSync.native(path.dirname(file));
  const folder = ['wp-content/uploads', 'uploads'].find((name) => existsSync(path.join(root, name)));
  let host: string | undefined;
  const isOwn = (address: string) =>
    address.includes(UPLOADS) && (!isRemote(address) || hostOf(address) === host);
  const bringImages = localImages(root, isOwn);

  return function* bringUploads(body: string, item: string, site: string): Generator<SourceEntry, string> {
    if (!body.includes(UPLOADS)) return body;
    host = hostOf(site);
    if (folder)
      return yield* bringImages(body, item, (address) => [`${folder}/${address.split(UPLOADS)[1] ?? ''}`]);
    const reason =
      'Its images stay on the old site. To bring them, put wp-content/uploads beside the file and import again.';
    if (body.split(/["']/).some(isOwn)) yield { notice: { item, reason } };
    return body;
  };
}
