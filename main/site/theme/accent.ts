type Colour = number[];

/** The least readable ground that the accent stands on in each scheme: `--wash` in site.css. */
const GROUNDS = { light: '#f5f3ef', dark: '#211f1e' };
/** WCAG asks 4.5 for text. */
const LEAST_CONTRAST = { light: 4.6, dark: 6 };
const STEPS = 50;

const parse = (hex: string): Colour => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const toHex = (colour: Colour) => `#${colour.map((part) => part.toString(16).padStart(2, '0')).join('')}`;

function luminance(colour: Colour): number {
  const [red = 0, green = 0, blue = 0] = colour.map((part) =>
    part <= 10 ? part / 255 / 12.92 : ((part / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(left: Colour, right: Colour): number {
  const ratio = (luminance(left) + 0.05) / (luminance(right) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** A dark colour is first made as bright as it can be, since white alone would wash it out. */
function lightened(colour: Colour, share: number): Colour {
  const gain = 1 + Math.min(1, 4 * share) * (255 / Math.max(1, ...colour) - 1);
  const white = Math.max(0, (share - 0.25) / 0.75);
  return colour.map((part) => part * gain * (1 - white) + 255 * white);
}

/** The accent, made darker or lighter only as far as text in it needs to be readable. */
export function readableAccent(accent: string, scheme: 'light' | 'dark'): string {
  const given = parse(accent);
  for (let step = 0; ; step++) {
    const share = step / STEPS;
    const shifted = scheme === 'dark' ? lightened(given, share) : given.map((part) => part * (1 - share));
    const colour = shifted.map(Math.round);
    if (contrast(colour, parse(GROUNDS[scheme])) >= LEAST_CONTRAST[scheme]) return toHex(colour);
  }
}
