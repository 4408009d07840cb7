import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { correction, generate } from 'lean-qr';
import { toPngBuffer } from 'lean-qr/extras/node_export';
import { toSvgSource } from 'lean-qr/extras/svg';
import { counted } from '../../common/counted';
import { RubricError } from '../../common/errors';
import { shortUrl } from '../../common/link-address';
import type { Database } from '../redis/database';
import type { Task } from '../task';
import { findLinks, type LinkQuery } from './list';

const MOST_PICTURES = 10_000;

export type QrFormat = 'svg' | 'png';

/** Black on white with the standard's margin of four modules, whatever it is placed on. */
export function drawQr(address: string, format: QrFormat): string | Uint8Array {
  const code = generate(address, { minCorrectionLevel: correction.M });
  return format === 'svg'
    ? toSvgSource(code, { on: 'black', off: 'white', pad: 4, scale: 8 })
    : toPngBuffer(code, { on: [0, 0, 0], off: [255, 255, 255], pad: 4, scale: 32 });
}

export interface QrExport extends LinkQuery {
  folder: string;
  format: QrFormat;
  baseUrl: string;
}

/** Writes a picture for each link that matches, named after its code. */
export async function exportQrCodes(database: Database, input: QrExport, task: Task) {
  const { folder, format, baseUrl, ...view } = input;
  const links = await findLinks(database, view);
  if (links.length > MOST_PICTURES)
    throw new RubricError(
      'bad-input',
      `At most ${counted(MOST_PICTURES, 'QR code')} are saved at once. Choose a campaign, or search.`,
    );
  await mkdir(folder, { recursive: true });

  // Codes differ by case and file names may not. Sorting keeps each name the same in the next export.
  const uses = new Map<string, number>();
  for (const [at, code] of links
    .map(({ code }) => code)
    .sort()
    .entries()) {
    task.signal.throwIfAborted();
    const name = code.replace(/[^\p{L}\p{M}\p{N}_.~-]/gu, '_');
    const use = (uses.get(name.toLowerCase()) ?? 0) + 1;
    uses.set(name.toLowerCase(), use);
    const file = path.join(folder, `${name}${use > 1 ? ` (${use})` : ''}.${format}`);
    await writeFile(file, drawQr(shortUrl(baseUrl, code), format));
    task.report({ message: `${counted(at + 1, 'QR code')} saved`, fraction: (at + 1) / links.length });
  }
  return { exported: links.length };
}
