// The typefaces are Fontsource's variable fonts. Their files are bundled, and each is loaded when it is first asked for.
import fraunces from '@fontsource-variable/fraunces/wght.css?raw';
import inter from '@fontsource-variable/inter/wght.css?raw';
import sourceSerifItalic from '@fontsource-variable/source-serif-4/wght-italic.css?raw';
import sourceSerif from '@fontsource-variable/source-serif-4/wght.css?raw';
import type { SiteSettings } from '../../../common/site-settings';

export const FONT_FOLDER = '/assets/fonts/';

const bundled = import.meta.glob<string>(
  [
    '../../../node_modules/@fontsource-variable/{fraunces,inter}/files/*-wght-normal.woff2',
    '../../../node_modules/@fontsource-variable/source-serif-4/files/*-wght-{normal,italic}.woff2',
  ],
  { query: '?inline', import: 'default' },
);
/** File name → a loader of its `data:` address. */
const FILES = new Map(Object.entries(bundled).map(([file, load]) => [file.split('/').at(-1), load]));

interface Font {
  stack: string;
  /** Its @font-face rules. */
  faces: string;
  /** The file that nearly every page needs. */
  latin?: string;
}

const SYSTEM_SANS: Font = { stack: 'system-ui, sans-serif', faces: '' };
const SYSTEM_SERIF: Font = { stack: "Charter, 'Iowan Old Style', Georgia, serif", faces: '' };
const INTER: Font = {
  stack: `'Inter Variable', ${SYSTEM_SANS.stack}`,
  faces: inter,
  latin: 'inter-latin-wght-normal.woff2',
};
const SOURCE_SERIF: Font = {
  stack: `'Source Serif 4 Variable', ${SYSTEM_SERIF.stack}`,
  faces: sourceSerif + sourceSerifItalic,
  latin: 'source-serif-4-latin-wght-normal.woff2',
};
const FRAUNCES: Font = {
  stack: `'Fraunces Variable', ${SYSTEM_SERIF.stack}`,
  faces: fraunces,
  latin: 'fraunces-latin-wght-normal.woff2',
};

type Typeface = SiteSettings['typeface'];

/** `sans` sets menus, bylines and lists. Weight and tracking are the headlines'. */
const TYPEFACES: Record<
  Typeface,
  { heading: Font; text: Font; sans: Font; weight: number; tracking: number }
> = {
  classic: { heading: INTER, text: SOURCE_SERIF, sans: INTER, weight: 700, tracking: -0.026 },
  serif: { heading: SOURCE_SERIF, text: SOURCE_SERIF, sans: INTER, weight: 600, tracking: -0.018 },
  sans: { heading: INTER, text: INTER, sans: INTER, weight: 650, tracking: -0.026 },
  magazine: { heading: FRAUNCES, text: SOURCE_SERIF, sans: INTER, weight: 600, tracking: -0.016 },
  system: { heading: SYSTEM_SANS, text: SYSTEM_SERIF, sans: SYSTEM_SANS, weight: 700, tracking: -0.015 },
};

const FONT_FILE = /url\(\.\/files\/([^)]+)\)/g;

function facesOf(typeface: Typeface): string {
  const { heading, text, sans } = TYPEFACES[typeface];
  return [...new Set([heading, text, sans])].map(({ faces }) => faces).join('');
}

export function fontVariables(typeface: Typeface): string {
  const { heading, text, sans, weight, tracking } = TYPEFACES[typeface];
  const size = text === INTER ? '1.0625rem' : 'clamp(1.125rem, 1.05rem + 0.3vw, 1.1875rem)';
  return `--heading: ${heading.stack}; --body: ${text.stack}; --sans: ${sans.stack}; --body-size: ${size}; --heading-weight: ${weight}; --heading-tracking: ${tracking}em;`;
}

/** A font that comes late is not swapped in, so text never moves. */
export const fontRules = (typeface: Typeface) =>
  facesOf(typeface)
    .replace(FONT_FILE, `url(${FONT_FOLDER}$1)`)
    .replaceAll('font-display: swap', 'font-display: optional');

/** For a preview, which can load no font: the rules whose characters occur in a text, with their files inside them. */
export async function inlineFontRules(typeface: Typeface, text: string): Promise<string> {
  const rules = (facesOf(typeface).match(/@font-face[^}]+\}/g) ?? []).map(async (rule) => {
    const ranges = /unicode-range:([^;]+)/.exec(rule)?.[1] ?? '';
    const characters = ranges.replace(/(?:U\+)?([\dA-F]+)/gi, '\\u{$1}').replace(/[\s,]/g, '');
    // Every subset has the spaces.
    if (!new RegExp(`(?!\\s)[${characters}]`, 'u').test(text)) return '';
    const [[, file] = []] = rule.matchAll(FONT_FILE);
    return rule.replace(FONT_FILE, `url(${await FILES.get(file)?.()})`);
  });
  return (await Promise.all(rules)).join('');
}

/** The addresses that a page should fetch at once, to have its fonts for the first paint. */
export function preloadedFonts(typeface: Typeface, hasProse: boolean): string[] {
  const { heading, text, sans } = TYPEFACES[typeface];
  const fonts = new Set(hasProse ? [heading, sans, text] : [heading, sans]);
  return [...fonts].flatMap(({ latin }) => (latin ? FONT_FOLDER + latin : []));
}

export async function readFont(file: string): Promise<Buffer | undefined> {
  const address = await FILES.get(file)?.();
  return address === undefined ? undefined : Buffer.from(address.slice(address.indexOf(',') + 1), 'base64');
}
