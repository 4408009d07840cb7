import { correction, generate } from 'lean-qr';
import { toPngBuffer } from 'lean-qr/extras/node_export';
import { toSvgSource } from 'lean-qr/extras/svg';

export type QrFormat = 'svg' | 'png';

/** Black on white with the standard's margin of four modules, whatever it is placed on. */
export function drawQr(address: string, format: QrFormat): string | Uint8Array {
  const code = generate(address, { minCorrectionLevel: correction.M });
  return format === 'svg'
    ? toSvgSource(code, { on: 'black', off: 'white', pad: 4, scale: 8 })
    : toPngBuffer(code, { on: [0, 0, 0], off: [255, 255, 255], pad: 4, scale: 32 });
}
