// The thread in which pictures are decoded and encoded. prepare.ts starts it.
import { availableParallelism } from 'node:os';
import Vips from 'wasm-vips';
import { MEDIA_LIMITS } from '../../common/media';
import type { PictureFormat } from './identify';
import { hasFurtherFrames, stripMetadata } from './strip-metadata';

export interface PictureJob {
  bytes: Uint8Array;
  format: PictureFormat;
}

export interface PreparedPicture {
  /** In the format that it came in: upright, in sRGB, no larger than the cap, and with no metadata. */
  full: Uint8Array;
  width: number;
  height: number;
  /** `480.webp` and further widths, and `share.jpg` where feed readers or share cards would not take `full`. */
  forms: Record<string, Uint8Array>;
}

/** A refusal completes a sentence that starts with the file's name. */
export type PictureOutcome = PreparedPicture | { refusal: string };

const LONGEST_SIDE = 2560;
/** WebP's limit. A screenshot of a long page may be this tall, since fitting it into a square would blur its text. */
const TALLEST_GRAPHIC = 16_383;
const WIDTHS = [480, 1080, 1600];
const SHARE = { width: 1200, mostBytes: 2_000_000 };
const JPEG = { Q: 78, keep: 'none', optimize_coding: true, interlace: true, quant_table: 3 };

const vips = await Vips({
  dynamicLibraries: ['vips-heif.wasm'],
  printErr: () => undefined,
  // Its threads would print warnings about a file's quirks into a command's output.
  preRun: ({ ENV }: { ENV: object }) => Object.assign(ENV, { VIPS_WARNING: '0' }),
});
vips.concurrency(Math.min(availableParallelism(), 4));
vips.Cache.max(0);
vips.operationBlock('VipsForeignLoad', true);
for (const loader of ['Jpeg', 'Png', 'Nsgif', 'Webp', 'Heif'])
  vips.operationBlock(`VipsForeignLoad${loader}`, false);

const numberOf = (image: Vips.Image, field: string) => (image.getTypeof(field) ? image.getInt(field) : 1);

/** WebAssembly's memory is not collected, so each image is listed here and freed when its picture is done. */
const inUse: Vips.Image[] = [];
function held(image: Vips.Image): Vips.Image {
  inUse.push(image);
  return image;
}

function encode(image: Vips.Image, format: PictureFormat, lossless: boolean): Uint8Array {
  const keep = 'none';
  switch (format) {
    case 'jpg':
      return image.jpegsaveBuffer({ ...JPEG, background: 255 });
    case 'webp':
      return image.webpsaveBuffer({ keep, lossless, Q: lossless ? 25 : 75, effort: 2 });
    case 'png':
      return image.pngsaveBuffer({ keep, filter: lossless ? 'none' : 'paeth' });
    case 'gif':
      return image.gifsaveBuffer({ keep, effort: 2 });
    case 'avif':
      return image.heifsaveBuffer({ keep, compression: 'av1', bitdepth: 8, Q: 55, effort: 0 });
  }
}

const narrowed = (image: Vips.Image, width: number) =>
  held(image.thumbnailImage(width, { height: TALLEST_GRAPHIC, size: 'down' }));

const STREAMED = { access: 'sequential', fail_on: 'error' };

/** libvips does not recognise an animated AVIF, though its loader reads the first frame. */
const open = (file: Buffer, format: PictureFormat) =>
  held(
    format === 'avif'
      ? vips.Image.heifloadBuffer(file, STREAMED)
      : vips.Image.newFromBuffer(file, '', STREAMED),
  );

function prepare(file: Buffer, format: PictureFormat): PictureOutcome {
  const header = open(file, format);
  const frames = format === 'avif' ? 1 : numberOf(header, 'n-pages');
  const pixels = header.width * header.height;
  if (pixels > MEDIA_LIMITS.pixels)
    return {
      refusal: `has ${Math.ceil(pixels / 1e6)} megapixels; the limit is ${MEDIA_LIMITS.pixels / 1e6}.`,
    };

  const stripped = stripMetadata(file, format);
  // An animation keeps its frames as they are. The first are decoded, to see that it is sound.
  if (frames > 1 || hasFurtherFrames(file, format)) {
    if (!stripped) return { refusal: 'is an animated AVIF with metadata. Save it without, or as WebP.' };
    const tried = Math.min(frames, Math.floor(MEDIA_LIMITS.pixels / pixels));
    (tried > 1 ? held(vips.Image.newFromBuffer(file, `n=${tried}`, STREAMED)) : header).avg();
    return { full: stripped, width: header.width, height: header.height, forms: {} };
  }

  // Photographs take more than this without loss, and screenshots, charts and drawings less.
  const isGraphic =
    format === 'gif' || ((format === 'png' || file.includes('VP8L')) && file.length < 20_000 + pixels * 0.75);
  const hasProfile = header.getTypeof('icc-profile-data') !== 0;
  const options = {
    height: isGraphic ? TALLEST_GRAPHIC : LONGEST_SIDE,
    size: 'down',
    // For a file in memory, the option `fail_on` does not reach the loader.
    option_string: 'fail_on=error',
    ...(hasProfile && { output_profile: 'srgb' }),
  };
  const upright = held(held(vips.Image.thumbnailBuffer(file, LONGEST_SIDE, options)).copyMemory());
  const { width, height } = upright;

  const looksTheSame =
    width === header.width &&
    numberOf(header, 'orientation') === 1 &&
    !hasProfile &&
    header.interpretation !== 'cmyk';
  let full: Uint8Array | undefined = looksTheSame ? stripped : undefined;
  if (!full || format === 'jpg') {
    const encoded = encode(upright, format, isGraphic);
    // Encoding a JPEG again loses a little each time, so that is done only for a real saving.
    if (!full || encoded.length < full.length * 0.7) full = encoded;
  }

  const forms: PreparedPicture['forms'] = {};
  const widths = WIDTHS.filter((narrower) => narrower < width * 0.9);
  for (const formWidth of format === 'png' ? [...widths, width] : widths) {
    const form = encode(narrowed(upright, formWidth), 'webp', isGraphic);
    if (form.length < full.length * 0.9) forms[`${formWidth}.webp`] = form;
  }
  if (format === 'webp' || format === 'avif' || full.length > SHARE.mostBytes)
    forms['share.jpg'] = encode(narrowed(upright, SHARE.width), 'jpg', false);
  return { full, width, height, forms };
}

export function preparePicture({ bytes, format }: PictureJob): PictureOutcome {
  try {
    return prepare(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), format);
  } catch {
    return { refusal: 'is damaged or cut short. Save it again from the program that made it.' };
  } finally {
    for (const image of inUse.splice(0)) image.delete();
  }
}
