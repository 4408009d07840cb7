import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import Vips from 'wasm-vips';
import { nameMedia } from '../../main/media/identify';
import { prepareFile } from '../../main/media/prepare';
import { ensureMedia } from '../../main/media/store';
import type { Database } from '../../main/redis/database';
import { scratchFile } from './scratch';

export const vips = await Vips({ dynamicLibraries: ['vips-heif.wasm'] });

/** Red in its top left corner, green in its top right, and blue below, under a grain that makes it a photograph. */
export function scene(width: number, height: number, grain = 8) {
  const x = vips.Image.xyz(width, height).extractBand(0);
  const y = vips.Image.xyz(width, height).extractBand(1);
  const top = x.less(width / 2).ifthenelse([220, 30, 30], [30, 220, 30]);
  const flat = y.less(height / 2).ifthenelse(top, [30, 30, 220]);
  const noise = vips.Image.gaussnoise(width, height, { mean: 0, sigma: grain, seed: 1 });
  return (grain ? flat.add(noise) : flat).cast('uchar').copy({ interpretation: 'srgb' });
}

export const encoded = (image: Vips.Image, format: string, options = {}) =>
  Buffer.from(image.writeToBuffer(`.${format}`, { ...(format === 'avif' && { effort: 0 }), ...options }));

export const decoded = (bytes: Uint8Array, options = '') => vips.Image.newFromBuffer(bytes, options);

/** Written by ExifTool, so that the product is not checked against the library that it uses. */
export function withTags(bytes: Buffer, format: string, ...tags: string[]) {
  const file = scratchFile(`picture.${format}`, bytes);
  execFileSync('exiftool', ['-q', '-m', '-overwrite_original', ...tags, file]);
  return readFileSync(file);
}

/** As a phone and a photo program leave it. Every text has the word SECRET. */
export const fromPhone = (bytes: Buffer, format: string) =>
  withTags(
    bytes,
    format,
    ...['-GPSLatitude=48.1', '-GPSLatitudeRef=N', '-EXIF:Model=SECRET', '-EXIF:OwnerName=SECRET'],
    ...['-XMP:Creator=SECRET', '-IPTC:City=SECRET', '-Comment=SECRET'],
  );

/** The EXIF, XMP and IPTC tags that ExifTool finds in any of these files. */
export function tagsIn(files: Buffer[]) {
  const paths = files.map((bytes) => scratchFile('served', bytes));
  const found = JSON.parse(
    execFileSync('exiftool', ['-json', '-EXIF:all', '-XMP:all', '-IPTC:all', '-Comment', ...paths], {
      stdio: 'pipe',
      encoding: 'utf8',
    }),
  ) as object[];
  return found.flatMap(Object.keys).filter((name) => name !== 'SourceFile');
}

export async function putMedia(database: Database, bytes: Buffer, fileName = '') {
  const name = nameMedia(bytes, fileName);
  await ensureMedia(database, name, () => prepareFile(name, bytes, fileName));
  return name;
}
