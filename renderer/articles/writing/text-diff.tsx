import { diffArrays } from 'diff';
import { Fragment } from 'react';
import { splitBlocks } from '../../../common/html-blocks';
import { htmlToText } from '../../../common/html-text';
import { tokenize } from '../../../common/html-tokens';
import classes from './text-diff.module.css';

/** Past this many changes, two texts are shown as replaced whole. */
const LIMIT = { maxEditLength: 1000 };

function compare(before: string[], after: string[]) {
  const whole = [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  return (
    diffArrays(before, after, {
      ...LIMIT,
      comparator: (left, right) => left.trimEnd() === right.trimEnd(),
    }) ?? whole
  );
}

/** Each word with the white space after it. */
function splitWords(text: string): string[] {
  const words: string[] = [];
  for (const token of tokenize(text)) words.push(token.trim() ? token : (words.pop() ?? '') + token);
  return words;
}

/** A row of a table is one line, also where the passage holds only a part of the table. */
const textOf = (html: string) =>
  htmlToText(
    html
      .replace(/(?:<\/t[dh]>\s*)?<t[dh]\b[^<>]*>/gi, ' │ ')
      .replace(/<tr\b[^<>]*>/gi, '<br>')
      .replace(/<(\/?)table\b/gi, '<$1div'),
  )
    .replace(/[^\S\n]*\n\s*│ /g, '\n')
    .replace(/^│ /, '');

/** Two passages as a reader sees them, or as source where only their markup differs. */
export function readable(before: string, after: string): [string, string] {
  const texts: [string, string] = [textOf(before), textOf(after)];
  return texts[0] === texts[1] ? [before.trim(), after.trim()] : texts;
}

/** `after`, with what it adds marked; and unless `onlyAfter`, what it takes from `before` struck out. */
export function WordDiff({
  before,
  after,
  onlyAfter = false,
}: {
  before: string;
  after: string;
  onlyAfter?: boolean;
}) {
  return (
    <p className={classes.text} dir="auto">
      {compare(splitWords(before), splitWords(after)).map(({ added, removed, value }, index) => {
        const Mark = added ? 'ins' : removed ? 'del' : Fragment;
        return removed && onlyAfter ? null : <Mark key={index}>{value.join('')}</Mark>;
      })}
    </p>
  );
}

/** The passages that differ between two bodies. */
export function BodyDiff({ before, after }: { before: string; after: string }) {
  const changes = compare(splitBlocks(before), splitBlocks(after));
  return changes.map(({ added, removed, value }, index) => {
    if (!added && !removed)
      return (
        <p key={index} className={classes.same}>
          {value.length.toLocaleString()} unchanged
        </p>
      );
    if (added && changes[index - 1]?.removed) return null;
    const replacement = changes[index + 1]?.added ? changes[index + 1]?.value : undefined;
    const [from, to] = readable(
      removed ? value.join('') : '',
      (removed ? (replacement ?? []) : value).join(''),
    );
    return <WordDiff key={index} before={from} after={to} />;
  });
}
