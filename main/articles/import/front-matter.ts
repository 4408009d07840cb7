import { parse as parseToml } from 'smol-toml';
import { parseYaml } from '../../yaml';
import { refuse } from './item-faults';

/** Front matter or a site's configuration. Names are in lower case, as Hugo takes them. */
export type Settings = Map<string, unknown>;

export const LONGEST_FRONT_MATTER = 200_000;

/** Parsing takes many times the memory of a short value. */
const MOST_MARKS = 1_000_000;

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export const toSettings = (value: unknown): Settings =>
  value instanceof Map
    ? (value as Settings)
    : new Map(
        Object.entries(isRecord(value) ? value : {}).map(([name, held]) => [name.trim().toLowerCase(), held]),
      );

/** One table or a list of them. */
export const tablesOf = (value: unknown): Settings[] => [value].flat().filter(isRecord).map(toSettings);

/** Tables are merged at every depth. Any other value of `over` takes the place of that of `under`. */
export function mergeSettings(under: Settings, over: Settings): Settings {
  const merged = new Map(under);
  for (const [name, value] of over) {
    const held = merged.get(name);
    merged.set(
      name,
      isRecord(held) && isRecord(value) ? mergeSettings(toSettings(held), toSettings(value)) : value,
    );
  }
  return merged;
}

/** Parses data and runs nothing. */
export function parseData(text: string, language: 'yaml' | 'toml'): unknown {
  if (text.length > MOST_MARKS && text.split(/[\n,[{]|[-?:] /, MOST_MARKS + 1).length > MOST_MARKS)
    refuse(`Its ${language.toUpperCase()} has more than ${MOST_MARKS.toLocaleString()} lines and values.`);
  try {
    if (language === 'toml') return parseToml(text, { integersAsBigInt: 'asNeeded' });
    return parseYaml(text);
  } catch (error) {
    const { message, line } = error as Error & { line?: number };
    const problem = (message.split('\n')[0] ?? '').replace(/:$/, '') + (line ? ` at line ${line}` : '');
    return refuse(`Its ${language.toUpperCase()} is broken (${problem}).`);
  }
}

const FENCES = [
  { opening: /^\s*---[ \t]*(?=\n)/, closing: /^(---|\.\.\.)[ \t]*$\n?/m, language: 'yaml' },
  { opening: /^\s*\+\+\+[ \t]*(?=\n)/, closing: /^\+\+\+[ \t]*$\n?/m, language: 'toml' },
  // Hugo's JSON front matter, which is also YAML.
  { opening: /^\s*(?=\{\s*\n\s*")/, closing: /(?<=^\})[ \t]*$\n?/m, language: 'yaml' },
  { opening: /^\s*(?=\{ *"[^\n]*\}[ \t]*(\n|$))/, closing: /(?<=\})[ \t]*$\n?/m, language: 'yaml' },
] as const;

/** Parts a file into its front matter, if it has any, and the rest. */
export function splitFrontMatter(saved: string): { matter?: Settings; text: string } {
  const text = saved.replace(/\r\n?/g, '\n');
  if (/^\s*---[a-z]+\n/i.test(text))
    refuse('Its front matter is neither YAML nor TOML, and code is never run.');
  for (const { opening, closing, language } of FENCES) {
    const start = opening.exec(text)?.[0].length;
    if (start === undefined) continue;
    const end =
      closing.exec(text.slice(start, start + LONGEST_FRONT_MATTER)) ??
      refuse(`Its front matter does not end within ${LONGEST_FRONT_MATTER.toLocaleString()} characters.`);
    const data = parseData(text.slice(start, start + end.index), language);
    if (data && !isRecord(data)) refuse('Its front matter is not a list of "name: value" lines.');
    return { matter: toSettings(data), text: text.slice(start + end.index + end[0].length) };
  }
  return { text };
}

/** A single value as text, and nothing for a list or a table. */
export function textOf(value: unknown): string {
  // A TOML date prints as it was written, with or without an offset.
  if (value instanceof Date) return value.toISOString();
  const text =
    typeof value === 'object' || value === undefined ? '' : (value as string | number).toString().trim();
  return text === '~' || text === 'null' ? '' : text;
}

/** The first of these settings that has a value. */
export const firstText = (settings: Settings, ...names: string[]) =>
  names.map((name) => textOf(settings.get(name))).find(Boolean) ?? '';

export const listOf = (value: unknown): string[] => [value].flat(2).map(textOf).filter(Boolean);
