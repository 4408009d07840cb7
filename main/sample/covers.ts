// Covers of geometric tiles. They are written as small PNG files by hand, since starting the picture worker would take
// longer than all the rest of the sample site.
import { crc32, deflateSync } from 'node:zlib';
import type { Random } from '../../common/seeded-random';
import type { PreparedFile } from '../media/prepare';

const WIDTH = 1200;
const HEIGHT = 800;
/** Of blending between a tile's two colours, for smooth edges. With 4 × 4 pairs of colours, they fill a PNG's palette. */
const SHADES = 16;

/** How far a point of the unit square lies inside each shape. */
const SHAPES: ((x: number, y: number) => number)[] = [
  (x, y) => 1 - Math.sqrt(x * x + y * y),
  (x, y) => 0.36 - Math.sqrt((x - 0.5) ** 2 + (y - 0.5) ** 2),
  (x, y) => 0.5 - Math.sqrt((x - 0.5) ** 2 + y * y),
  (x, y) => 0.25 - Math.abs(Math.sqrt(x * x + y * y) - 0.75),
  (x, y) => 1 - Math.sqrt(Math.max(x * x + y * y, (1 - x) ** 2 + (1 - y) ** 2)),
  (x, y) => (x - y) / Math.SQRT2,
];

function shadesOf(shape: (typeof SHAPES)[number], size: number): Uint8Array {
  const shades = new Uint8Array(size * size);
  for (let y = 0; y < size; y++)
    for (let x = 0; x < size; x++) {
      const covered = shape((x + 0.5) / size, (y + 0.5) / size) * size + 0.5;
      shades[y * size + x] = Math.round(Math.min(1, Math.max(0, covered)) * (SHADES - 1));
    }
  return shades;
}

/** For each ground and figure, the shades from one to the other. */
function paletteOf(colours: string[]): Buffer {
  const parts = colours.map((colour) => [...Buffer.from(colour.slice(1), 'hex')]);
  const blend = (ground: number[], figure: number[]) =>
    Array.from({ length: SHADES }, (_, shade) =>
      ground.map((part, at) => Math.round(part + (((figure[at] ?? 0) - part) * shade) / (SHADES - 1))),
    );
  return Buffer.from(parts.flatMap((ground) => parts.map((figure) => blend(ground, figure))).flat(2));
}

function chunk(type: string, content: Buffer): Buffer {
  const whole = Buffer.alloc(content.length + 12);
  whole.writeUInt32BE(content.length);
  whole.write(type, 4);
  content.copy(whole, 8);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** Each of the rows starts with a byte that names its filter, which is none. */
function pngOf(rows: Uint8Array, palette: Buffer): Buffer {
  // Eight bits for each pixel, which index the palette.
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 3, 0, 0, 0]);
  header.writeUInt32BE(WIDTH);
  header.writeUInt32BE(HEIGHT, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('PLTE', palette),
    chunk('IDAT', deflateSync(rows, { level: 4 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** Gives a function that paints a cover in four colours, from tiles whose size divides both of its sides. */
export function createPainter(random: Random, size: number) {
  const shapes = SHAPES.map((shape) => shadesOf(shape, size));

  function paintTile(rows: Uint8Array, left: number, top: number): void {
    const shades = random.pick(shapes);
    const ground = random.integer(0, 3);
    const firstShade = (ground * 4 + ((ground + random.integer(1, 3)) % 4)) * SHADES;
    const isMirrored = random.next() < 0.5;
    const isUpsideDown = random.next() < 0.5;
    for (let y = 0; y < size; y++) {
      const from = (isUpsideDown ? size - 1 - y : y) * size;
      const to = (top + y) * (WIDTH + 1) + 1 + left;
      for (let x = 0; x < size; x++)
        rows[to + x] = firstShade + (shades[from + (isMirrored ? size - 1 - x : x)] ?? 0);
    }
  }

  return (colours: string[], fileName: string): PreparedFile => {
    const rows = new Uint8Array((WIDTH + 1) * HEIGHT);
    for (let top = 0; top < HEIGHT; top += size)
      for (let left = 0; left < WIDTH; left += size) paintTile(rows, left, top);
    return { full: pngOf(rows, paletteOf(colours)), width: WIDTH, height: HEIGHT, forms: {}, fileName };
  };
}
