import { decodeHTML } from 'entities';
import { defaultTreeAdapter as tree, type DefaultTreeAdapterTypes } from 'parse5';
import { BLOCK_TAGS } from './html-blocks';
import { DROPPED, LONGEST_BODY, parseForReaders } from './parse-for-readers';

/** Stands between the blocks of a text, and no phrase reaches across it. */
export const BREAK = '\n';

export const onOneLine = (text: string) => text.replaceAll(BREAK, ' ');

/** Besides what the site drops: fallbacks that no browser shows, and readings, which would stand inside their words. */
const UNSHOWN = new Set([...DROPPED, 'iframe', 'audio', 'video', 'svg', 'rt', 'rp']);
const HIDING_STYLE =
  /display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:opacity|font-size)\s*:\s*0(?![.\d])|\\|\/\*/i;
/** The parts of Ghost's cards that the theme hides. */
const HIDDEN_CLASS =
  /\bkg-(?:file-card-icon|audio-player|audio-thumbnail|video-overlay|video-player-container|product-card-rating)\b/;

function gapAround(tagName: string): string {
  if (BLOCK_TAGS.has(tagName) || /^(?:t[rdh]|caption)$/.test(tagName)) return BREAK;
  return tagName === 'br' || tagName === 'img' ? ' ' : '';
}

const hides = ({ name, value }: { name: string; value: string }) =>
  name === 'hidden' ||
  (name === 'style' && HIDING_STYLE.test(value)) ||
  (name === 'class' && HIDDEN_CLASS.test(value));

function textOf({ childNodes }: DefaultTreeAdapterTypes.ParentNode): string {
  let text = '';
  for (const node of childNodes) {
    if (tree.isTextNode(node)) text += onOneLine(node.value);
    else if (tree.isElementNode(node) && !UNSHOWN.has(node.tagName) && !node.attrs.some(hides))
      text += gapAround(node.tagName) + textOf(node) + gapAround(node.tagName);
  }
  return text;
}

/** A tag or comment that can be read in only one way, or else a lone `<`. */
const PLAIN_TAG = /<\/?([a-z][a-z\d]*)((?: [a-z-]+="[^"<>]*"){0,20}) ?\/?>|<!-- [^<>]* -->|</g;
const MAY_HIDE = / hidden=| style=|kg-|&#/;

/** Most bodies are tidy and hide nothing. Their text needs no tree, which would take most of the time of indexing. */
function textIfPlain(html: string): string | undefined {
  let text = '';
  let readTo = 0;
  for (const { 0: found, 1: tagName = '', 2: attributes = '', index } of html.matchAll(PLAIN_TAG)) {
    if (found === '<' || UNSHOWN.has(tagName) || MAY_HIDE.test(attributes)) return undefined;
    text += onOneLine(decodeHTML(html.slice(readTo, index))) + gapAround(tagName);
    readTo = index + found.length;
  }
  return text + onOneLine(decodeHTML(html.slice(readTo)));
}

/** The text that a body's page shows, with a break between its blocks. Nothing, if that cannot be told within limits. */
export function bodyText(html: string): string {
  if (html.length > LONGEST_BODY) return '';
  const plain = textIfPlain(html);
  if (plain !== undefined) return plain;
  const fragment = parseForReaders(html);
  return fragment ? textOf(fragment) : '';
}
