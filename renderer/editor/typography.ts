import { Extension, InputRule } from '@tiptap/core';

type Quotes = readonly [open: string, close: string];

const ENGLISH: Quotes = ['“', '”'];
const DOUBLE_QUOTES: [RegExp, Quotes][] = [
  [/^(de-ch|es|it|ca|el|ru|uk|be|no|nb|nn|pt-pt)\b/i, ['«', '»']],
  [/^(de|cs|sk|sl|bg|lt|et|is)\b/i, ['„', '“']],
  [/^(pl|hu|ro|hr)\b/i, ['„', '”']],
  [/^(sv|fi)\b/i, ['”', '”']],
  [/^fr\b/i, ['«\u202f', '\u202f»']],
];

/** After a dash, or in a script without spaces, only the quotes so far tell whether one opens or closes. */
const SAYS_NOTHING = /[-–—/\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}，。：！？、]$/u;

function quoteAfter(before: string, [open, close]: Quotes): string {
  const isInside = before.lastIndexOf(open) > before.lastIndexOf(close);
  const opens = /(^|[\s([{])[*_~“„«‘]*$/.test(before) || (SAYS_NOTHING.test(before) && !isInside);
  return opens ? open : close;
}

/** Code in backticks has no mark until they close. An address or a tag is not prose either. */
const isLiteral = (before: string) =>
  before.split('`').length % 2 === 0 || /(:\/\/|\bwww\.)\S*-$|<[a-z!][^<>]*$/i.test(before);

/** Each pattern matches just what is replaced, which ends with the character that was typed. */
const RULES: [RegExp, (before: string, quotes: Quotes, typed: string) => string][] = [
  [/"$/, quoteAfter],
  [/'$/, (before) => quoteAfter(before, ['‘', '’'])],
  // What looked like an opening quote stands for the century, as in ’90s.
  [/‘\d0s$/, (_before, _quotes, typed) => `’${typed.slice(1)}`],
  // At the start of a line, hyphens may be on their way to a divider.
  [/(?<=[^-])--$/, () => '–'],
  [/^-- $/, () => '– '],
  [/–-$/, () => '—'],
];

/** What takes the place of the end of `text`, whose last character was just typed. */
export function typographicEnd(text: string, language: string): { typed: string; text: string } | undefined {
  for (const [pattern, replacement] of RULES) {
    const match = pattern.exec(text);
    if (!match || isLiteral(text)) continue;
    const quotes = DOUBLE_QUOTES.find(([tags]) => tags.test(language))?.[1] ?? ENGLISH;
    return { typed: match[0], text: replacement(text.slice(0, match.index), quotes, match[0]) };
  }
  return undefined;
}

/** Tiptap keeps input rules out of code, and takes the last one back on Backspace. */
export const typography = (language: () => string) =>
  Extension.create({
    name: 'typography',
    addInputRules: () =>
      RULES.map(
        ([find]) =>
          new InputRule({
            find,
            handler({ state, range, match }) {
              const change = typographicEnd(match.input ?? '', language());
              if (!change || state.storedMarks?.some(({ type }) => type.spec.code)) return null;
              state.tr.insertText(change.text, range.from, range.to);
              return undefined;
            },
          }),
      ),
  });
