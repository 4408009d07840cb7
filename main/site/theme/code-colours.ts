import { setImmediate as otherWork } from 'node:timers/promises';
import { decodeHTML, escapeText } from 'entities';
import type { Token } from '../../../common/blocks/highlight';

/** Code that holds markup has been coloured elsewhere. */
const CODE_BLOCK = /(<pre\b[^>]*>(?:<code\b[^>]*>)?)([^<]+)(?=(?:<\/code>\s*)?<\/pre>)/g;
const LANGUAGE = / class="(?:[^"]* )?lang(?:uage)?-([^\s"]+)/;

/** Code past this much on one page stays plain. */
const MOST_CHARACTERS = 200_000;
/** Ordinary code takes a fraction of this. Text that is not in its language can take a grammar far longer. */
const MOST_MS = 1000;

function coloured(code: string, tokens: Token[]): string {
  let html = '';
  let position = 0;
  for (const { from, to, kind } of tokens) {
    html += `${escapeText(code.slice(position, from))}<span class="code-${kind}">${escapeText(code.slice(from, to))}</span>`;
    position = to;
  }
  return html + escapeText(code.slice(position));
}

/** Colours the code blocks of a sanitised body. Other requests are answered between blocks. */
export async function withCodeColours(html: string): Promise<string> {
  let result = '';
  let position = 0;
  let room = MOST_CHARACTERS;
  let spentMs = 0;
  for (const { 1: tags = '', 2: text = '', index } of html.matchAll(CODE_BLOCK)) {
    const language = LANGUAGE.exec(tags)?.[1];
    if (!language || text.length > room || spentMs > MOST_MS) continue;
    room -= text.length;
    const { highlight } = await import('../../../common/blocks/highlight');
    const code = decodeHTML(text);
    const start = performance.now();
    result += html.slice(position, index) + tags + coloured(code, highlight(code, language));
    spentMs += performance.now() - start;
    position = index + tags.length + text.length;
    await otherWork();
  }
  return result + html.slice(position);
}
