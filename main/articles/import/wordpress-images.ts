import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isRemote, localImages } from './local-images';
import type { SourceEntry } from './source';

const UPLOADS = '/wp-content/uploads/';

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
