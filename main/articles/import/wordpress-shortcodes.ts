import { decodeHTMLAttribute } from 'entities';
import { isPublicShortcode } from './wordpress-access';
import { parseArguments, type Arguments } from './shortcode-arguments';
import { RENDERERS, standInFor, type Rendering } from './wordpress-renderers';

/** Text in which brackets are no shortcodes, or else a shortcode's tag. Each may end with the body. */
const TOKEN =
  /<!--[^]*?(?:-->|$)|<(pre|code|script|style|textarea)(?=[\s>])[^]*?(?:<\/\1>|$)|(\[?)\[(\/?)([a-z][\w-]{0,80})(?=[\s\]/=])([^[\]]{0,5000})\](\]?)/gi;

const DEEPEST = 8;

interface Token {
  name: string;
  isClosing: boolean;
  /** Doubled brackets ask for the shortcode itself to be shown. */
  isEscaped: boolean;
  attributes: string;
  start: number;
  end: number;
  /** For an opening tag, the index of the tag that closes it. For a closing one, that of the opening one. */
  partner?: number;
}

function findTokens(html: string): Token[] {
  const tokens: Token[] = [];
  const open = new Map<string, number[]>();
  for (const found of html.matchAll(TOKEN)) {
    const [whole, , before = '', slash, written, attributes = '', after = ''] = found;
    if (!written) continue;
    const name = written.toLowerCase();
    const start = found.index + before.length;
    const end = found.index + whole.length - after.length;
    const token: Token = { name, isClosing: slash === '/', isEscaped: before !== '', attributes, start, end };
    const waiting = open.get(name) ?? [];
    open.set(name, waiting);
    if (!token.isClosing) waiting.push(tokens.length);
    else token.partner = waiting.pop();
    const opening = tokens[token.partner ?? -1];
    if (opening) opening.partner = tokens.length;
    tokens.push(token);
  }
  return tokens;
}

/** Editors turn the quotes around values into entities, or curl them. */
const argumentsOf = (attributes: string): Arguments =>
  parseArguments(
    decodeHTMLAttribute(attributes)
      .replace(/(?<==)[“”″]|[“”″](?=\s|$)/g, '"')
      .replace(/^=|\s\/$/g, ' '),
  );

/**
 * Turns WordPress's own shortcodes, and those of common plugins, into blocks. Of any other, the syntax goes and the report
 * names it. Words in brackets that may be prose stay. With `keepsUnknown`, so do all that are not rendered.
 */
export function renderShortcodes(
  html: string,
  rendering: Rendering,
  keepsUnknown: boolean,
  depth = 0,
): string {
  if (!html.includes('[') || depth > DEEPEST) return html;
  const tokens = findTokens(html);
  const removed = new Set<number>();

  function unknown(token: Token, index: number): string | undefined {
    const { name, attributes, partner } = token;
    if (token.isClosing) return removed.has(partner ?? -1) ? separatorOf(name) : undefined;
    const isCertain = partner !== undefined || /^\s+[\w-]+=\S|^\s*\/$/.test(attributes);
    const isNamedLikeOne = /^[a-z]+[_-][\w-]+$/.test(name) && attributes === '';
    if (keepsUnknown || !(isCertain || isNamedLikeOne)) return undefined;
    if (!isCertain && !isPublicShortcode(name)) {
      rendering.note(`[${name}] may be a shortcode that needs WordPress. It stays as text.`);
      return undefined;
    }
    rendering.note(`The shortcode [${name}] needs WordPress. Only its text, pictures and links were kept.`);
    removed.add(index);
    return separatorOf(name) + standInFor(argumentsOf(attributes), rendering);
  }

  let done = '';
  let copied = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.start < copied) continue;
    const render = token.isClosing ? undefined : RENDERERS.get(token.name);
    const closing = render && tokens[token.partner ?? -1];
    const end = (closing ?? token).end;
    if (token.isEscaped && html[end] === ']') {
      if (!render) continue;
      done += html.slice(copied, token.start - 1) + html.slice(token.start, end);
      copied = end + 1;
      continue;
    }
    const inner = closing && html.slice(token.end, closing.start);
    const expanded = inner && renderShortcodes(inner, rendering, keepsUnknown, depth + 1).trim();
    const block = render?.(argumentsOf(token.attributes), expanded, rendering);
    const replacement = block ?? unknown(token, index);
    if (replacement === undefined) continue;
    done += html.slice(copied, token.start) + replacement;
    copied = block === undefined ? token.end : end;
  }
  return done + html.slice(copied);
}

/** The parts of a page builder's layout are blocks, whose words must not run together. */
const separatorOf = (name: string) =>
  /^(vc|et_pb|fusion|av)_|row|col|half|third|fourth|box|tab|toggle|accordion|alert/.test(name) ? '\n\n' : '';
