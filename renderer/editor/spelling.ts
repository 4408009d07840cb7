// The editor writes HTML in one way. A source may spell the same thing in others: with other quotes, entities and
// line breaks, or without the tags that are optional. An edit is carried over into that spelling.
import { decodeHTML, decodeHTMLAttribute } from 'entities';
import { isBlockTag, parseBody } from '../../common/html-blocks';
import { isMarkup, isSpace, splitTag, tagName, tokenize } from '../../common/html-tokens';
import { differences, type Difference } from '../../common/merge/align';
import { threeWay, type Edit } from '../../common/merge/three-way';
import { separateChanges, wordDifferences } from '../../common/merge/word-differences';
import { fingerprint } from './html-tree';

/** Stands between blocks, so that they can be split and joined like any other text. */
const BETWEEN_BLOCKS = '<!--\0-->';

/** Equal for two spellings of one token. */
function meaningOf(token: string): string {
  const name = tagName(token);
  if (!name) return isSpace(token) ? ' ' : isMarkup(token) ? token : decodeHTML(token);
  const attributes = [...splitTag(token).attributes].map(([key, { value }]) => [
    key,
    decodeHTMLAttribute(value),
  ]);
  return `<${name}${name.startsWith('/') ? '' : JSON.stringify(attributes.sort())}`;
}

const isStartTag = (token?: string) => tagName(token)?.startsWith('/') === false;

/** A changed start tag, in which the attributes that stayed are as the source had them. */
function respellTag(changed: string, source: string): string {
  const fresh = splitTag(changed);
  const old = splitTag(source);
  const attributes = [...new Set([...old.attributes.keys(), ...fresh.attributes.keys()])].map((name) => {
    const was = old.attributes.get(name);
    const is = fresh.attributes.get(name);
    return was && is && decodeHTMLAttribute(was.value) === decodeHTMLAttribute(is.value)
      ? was.source
      : (is?.source ?? '');
  });
  return (tagName(changed) === tagName(source) ? old.start : fresh.start) + attributes.join('') + old.end;
}

const toEdit = (tokens: string[], { from, to, start, end }: Difference): Edit<string> => ({
  from,
  to,
  items: tokens.slice(start, end),
});

/** Tags and line breaks that the source lacks are left out one by one, so that an edit to one brings back no other. */
function tagByTag(written: string[], edit: Edit<string>): Edit<string>[] {
  const lacking = written.slice(edit.from, edit.to);
  if (lacking.length === 0 || !lacking.every((token) => isMarkup(token) || isSpace(token))) return [edit];
  return lacking.map((_, index) => ({
    from: edit.from + index,
    to: edit.from + index + 1,
    items: index === 0 ? edit.items : [],
  }));
}

export interface Spelling {
  written: string[];
  /** The same tokens, each as the source has it. */
  tokens: string[];
  /** What else the source has, or lacks. */
  extras: Edit<string>[];
}

export function compareSpelling(writtenBlocks: string[], sourceBlocks: string[]): Spelling {
  const written = tokenize(writtenBlocks.join(BETWEEN_BLOCKS));
  const source = tokenize(sourceBlocks.join(BETWEEN_BLOCKS));
  const found = differences(written.map(meaningOf), source.map(meaningOf), isSpace);
  const tokens = [...written];
  let at = 0;
  let inSource = 0;
  for (const { from, to, end } of [...found, { from: written.length, to: 0, end: 0 }]) {
    while (at < from) tokens[at++] = source[inSource++] ?? '';
    at = to;
    inSource = end;
  }
  return {
    written,
    tokens,
    extras: found.flatMap((difference) => tagByTag(written, toEdit(source, difference))),
  };
}

function startsLine(token: string | undefined): boolean {
  const name = tagName(token) ?? '';
  return name === 'br' || isBlockTag(name);
}

function editsOf({ written: before, tokens }: Spelling, edited: string): Edit<string>[] {
  const after = tokenize(edited);
  return wordDifferences(before, after)
    .flatMap((difference) => separateChanges(before, after, difference))
    .map((difference) => {
      const edit = toEdit(after, difference);
      const [first = ''] = edit.items;
      const old = edit.from < edit.to ? (tokens[edit.from] ?? '') : '';
      return isStartTag(old) && isStartTag(first)
        ? { ...edit, items: edit.items.with(0, respellTag(first, old)) }
        : edit;
    });
}

/** Whether an edit is of text alone, with nothing beside it that could run into it, as a bare `&` or an unclosed element would. */
function isPlain({ tokens, extras }: Spelling, { from, to, items }: Edit<string>): boolean {
  return (
    !items.some(isMarkup) &&
    !tokens.slice(from, to).some(isMarkup) &&
    !/[&<]\w*$/.test(tokens.slice(Math.max(from - 2, 0), from).join('')) &&
    !extras.some(
      (extra) => extra.from <= to && from <= extra.to && (extra.items.length > 0 || extra.from < from),
    )
  );
}

function carryOver(
  { written, tokens, extras }: Spelling,
  edits: Edit<string>[],
  withAllTags: boolean,
): string[] {
  const spellings = withAllTags
    ? extras.filter(({ from, to }) => !written.slice(from, to).some(isMarkup))
    : extras;
  const pieces = threeWay(tokens, { mine: edits, theirs: spellings }).flatMap(
    ({ from, base, mine, theirs }) => {
      if (!mine || !theirs || base.length > 0) return mine ?? theirs ?? base;
      // What is typed goes inside the white space that lays out the source.
      return startsLine(written[from - 1]) ? [...theirs, ...mine] : [...mine, ...theirs];
    },
  );
  // The line of something that was deleted goes with it.
  const isLineBreak = (token?: string) => isSpace(token) && token?.includes('\n');
  return pieces
    .filter((token, index) => !(isLineBreak(token) && isLineBreak(pieces[index + 1])))
    .join('')
    .split(BETWEEN_BLOCKS);
}

function readsTheSame(respelled: string | undefined, html: string): respelled is string {
  if (respelled === undefined || respelled === html) return respelled === html;
  const tree = parseBody(respelled);
  return tree !== undefined && fingerprint(tree) === fingerprint(parseBody(html) ?? []);
}

/**
 * The blocks that those of a spelling were edited into, with all that the edit left alone as it was in the source. A
 * block that would then read differently stays as the editor wrote it.
 */
export function keepSpelling(spelling: Spelling, edited: string[]): string[] {
  const edits = editsOf(spelling, edited.join(BETWEEN_BLOCKS));
  const first = carryOver(spelling, edits, false);
  if (edits.every((edit) => isPlain(spelling, edit))) return first;
  let second: string[] | undefined;
  return edited.map((html, index) => {
    const kept = first[index];
    if (readsTheSame(kept, html)) return kept;
    // After an edit, an end tag that the source left out may be needed.
    second ??= carryOver(spelling, edits, true);
    const closed = second[index];
    return readsTheSame(closed, html) ? closed : html;
  });
}
