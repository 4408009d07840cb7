// Copies a picture's file without decoding it, and keeps only the parts that draw it. libvips can only encode anew,
// which costs a small JPEG quality, and an animated PNG or AVIF its movement. A file that is cut short throws.
import type { PictureFormat } from './identify';

/** The tables, frames and scans (C0 to DF), and Adobe's note of the colour transform (EE). */
const drawsJpeg = (marker: number) => marker < 0xe0 || marker === 0xee;

function* jpegParts(file: Buffer): Generator<Buffer> {
  yield file.subarray(0, 2);
  for (let at = 2; ;) {
    // Some cameras leave stray bytes between segments, and every decoder steps over them.
    while (file.readUInt8(at) !== 0xff || [0, 0xff].includes(file.readUInt8(at + 1))) at++;
    const marker = file.readUInt8(at + 1);
    // What follows the end, such as a phone's depth map or video, has metadata of its own.
    if (marker === 0xd9) break;
    let end = at + 2 + file.readUInt16BE(at + 2);
    if (marker === 0xda) {
      // A scan has no length. It runs to the next marker that is neither a stuffed zero nor a restart.
      end = file.indexOf(0xff, end);
      while (end >= 0 && (file[end + 1] === 0 || ((file[end + 1] ?? 0) & 0xf8) === 0xd0))
        end = file.indexOf(0xff, end + 2);
      if (end < 0) end = file.length;
    }
    if (drawsJpeg(marker)) yield file.subarray(at, end);
    at = end;
  }
  yield Buffer.of(0xff, 0xd9);
}

const PNG_CHUNKS = new Set([
  'IHDR',
  'PLTE',
  'tRNS',
  'IDAT',
  'IEND',
  'acTL',
  'fcTL',
  'fdAT',
  'sRGB',
  'gAMA',
  'cHRM',
]);

function* pngParts(file: Buffer): Generator<Buffer> {
  yield file.subarray(0, 8);
  for (let at = 8, type = ''; type !== 'IEND';) {
    const end = at + 12 + file.readUInt32BE(at);
    type = file.toString('latin1', at + 4, at + 8);
    if (PNG_CHUNKS.has(type)) yield file.subarray(at, end);
    at = end;
  }
}

function* gifParts(file: Buffer): Generator<Buffer> {
  const paletteSize = (flags: number) => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
  let at = 13 + paletteSize(file.readUInt8(10));
  yield file.subarray(0, at);
  // Some programs leave out the byte that ends the file.
  while (at !== file.length && file.readUInt8(at) !== 0x3b) {
    const isFrame = file[at] === 0x2c;
    let end = isFrame ? at + 11 + paletteSize(file.readUInt8(at + 9)) : at + 2;
    while (file.readUInt8(end) > 0) end += file.readUInt8(end) + 1;
    const isTiming = file[at + 1] === 0xf9 || file.toString('latin1', at + 3, at + 14) === 'NETSCAPE2.0';
    if (isFrame || isTiming) yield file.subarray(at, end + 1);
    at = end + 1;
  }
  yield Buffer.of(0x3b);
}

const WEBP_CHUNKS = new Set(['VP8X', 'VP8 ', 'VP8L', 'ALPH', 'ANIM', 'ANMF']);
/** The bits of VP8X that announce transparency and animation. The others announce a profile, EXIF and XMP. */
const WEBP_FLAGS = 0x12;

function stripWebp(file: Buffer): Buffer {
  if (file.length < 8 + file.readUInt32LE(4)) throw new RangeError('The file is cut short.');
  const parts = [file.subarray(0, 12)];
  for (let at = 12; at < 8 + file.readUInt32LE(4);) {
    const size = file.readUInt32LE(at + 4);
    const end = at + 8 + size + (size % 2);
    if (WEBP_CHUNKS.has(file.toString('latin1', at, at + 4))) parts.push(file.subarray(at, end));
    at = end;
  }
  const stripped = Buffer.concat(parts);
  stripped.writeUInt32LE(stripped.length - 8, 4);
  if (stripped.toString('latin1', 12, 16) === 'VP8X')
    stripped.writeUInt8(stripped.readUInt8(20) & WEBP_FLAGS, 20);
  return stripped;
}

/**
 * An AVIF points into itself by offsets, so nothing can be cut out. Boxes that do not draw it are blanked, and it is
 * kept only if the others list no metadata.
 */
function avifIfClean(original: Buffer): Buffer | undefined {
  const file = Buffer.from(original);
  for (let at = 0; at < file.length;) {
    const end = file.readUInt32BE(at) < 8 ? file.length : at + file.readUInt32BE(at);
    const type = file.toString('latin1', at + 4, at + 8);
    if (end > file.length) throw new RangeError('The file is cut short.');
    if (!/^(ftyp|meta|moov|mdat)$/.test(type)) file.fill(0, at + 8, end).write('free', at + 4);
    else if (type !== 'mdat' && /Exif|mime|udta|uuid|xml /.test(file.toString('latin1', at, end)))
      return undefined;
    at = end;
  }
  return file;
}

const PARTS = { jpg: jpegParts, png: pngParts, gif: gifParts };

/** `undefined` if the file cannot be cleaned without encoding it anew. */
export function stripMetadata(file: Buffer, format: PictureFormat): Buffer | undefined {
  if (format === 'webp') return stripWebp(file);
  if (format === 'avif') return avifIfClean(file);
  return Buffer.concat([...PARTS[format](file)]);
}

/** The same for a file that may be damaged: a browser shows a JPEG, PNG or GIF as far as it goes. */
export function salvage(file: Buffer, format: PictureFormat): Buffer | undefined {
  const parts: Buffer[] = [];
  try {
    if (format === 'webp' || format === 'avif') return stripMetadata(file, format);
    for (const part of PARTS[format](file)) parts.push(part);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return parts.length > 1 ? Buffer.concat(parts) : undefined;
}

/** For the formats of which libvips reads only the first frame. */
export function hasFurtherFrames(file: Buffer, format: PictureFormat): boolean {
  if (format === 'avif') return file.subarray(0, file.readUInt32BE(0)).includes('avis');
  return format === 'png' && [...pngParts(file)].some((part) => part.toString('latin1', 4, 8) === 'acTL');
}
