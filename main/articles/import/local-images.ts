import { existsSync } from 'node:fs';
import path from 'node:path';
import { decodeHTMLAttribute, escapeAttribute } from 'entities';
import { decodeOrKeep } from '../../../common/link-address';
import { MEDIA_LIMITS, mediaPath } from '../../../common/media';
import { nameMedia } from '../../media/identify';
import { readInside } from './files';
import { reasonOf } from './item-faults';
import type { SourceEntry } from './source';

const TAG = /<(?:img|a)\s[^<>]*>/gi;
const ADDRESS = /(?<=\s)(src|href)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))/i;
const SIZES = /\s(?:srcset|sizes)\s*=\s*(?:"[^"]*"|'[^']*')/gi;
const IMAGE_FILE = /\.(png|jpe?g|gif|webp|avif)$/i;

export const isRemote = (address: string) => /^([a-z][a-z\d+.-]*:|\/\/)/i.test(address);

/** An image with an optional caption, which is HTML. */
export const figure = (address: string, alt = '', caption = '') =>
  `<figure><img src="${escapeAttribute(address)}" alt="${escapeAttribute(alt)}">${caption && `<figcaption>${caption}</figcaption>`}</figure>`;

/** The address that a picture has once `bring` has been through it. */
export function* bringPicture(
  address: string,
  bring: (html: string) => Generator<SourceEntry, string>,
): Generator<SourceEntry, string> {
  return address && (/\/media\/[\da-f]{64}\.\w+/.exec(yield* bring(figure(address)))?.[0] ?? address);
}

/**
 * Gives a function that hands over the images which a body shows or links to, and returns the body with their new
 * addresses. `placesOf` lists where below `root` the file for an address may be, and `isOwn` says which
 * addresses are the site's at all.
 */
export function localImages(root: string, isOwn = (address: string) => !isRemote(address)) {
  const names = new Map<string, string>();

  return function* bringImages(
    body: string,
    item: string,
    placesOf: (address: string) => string[],
  ): Generator<SourceEntry, string> {
    let done = '';
    let copied = 0;
    for (const { 0: tag, index } of body.matchAll(TAG)) {
      const [attribute = '', name = '', ...values] = ADDRESS.exec(tag) ?? [];
      const written = values.join('');
      if (!written || !isOwn(written)) continue;
      const address = decodeOrKeep(decodeHTMLAttribute(written).replace(/[?#].*/s, ''));
      const isLink = name.toLowerCase() === 'href';
      if (isLink && !IMAGE_FILE.test(address)) continue;

      const remark = (reason: string) => ({ notice: { item: `${item}: ${address}`, reason } });
      const file = placesOf(address)
        .map((place) => path.join(root, place))
        .find((place) => existsSync(place));
      if (!file) {
        yield remark('The image is not in the imported folder, so its address stays as it was.');
        continue;
      }
      try {
        let stored = names.get(file);
        if (!stored) {
          const bytes = readInside(root, file, MEDIA_LIMITS.bytes);
          names.set(file, (stored = nameMedia(bytes)));
          yield { image: { name: stored, bytes, fileName: path.basename(file) } };
        }
        // A browser prefers the other sizes, which did not come along.
        done +=
          body.slice(copied, index) +
          tag.replace(attribute, `${name}="${mediaPath(stored)}"`).replace(SIZES, '');
        copied = index + tag.length;
      } catch (error) {
        yield remark(`The image was left out. ${reasonOf(error)}`);
      }
    }
    return done + body.slice(copied);
  };
}
