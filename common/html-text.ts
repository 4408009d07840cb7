import { decodeHTML } from 'entities';
import { defaultTreeAdapter, type DefaultTreeAdapterTypes } from 'parse5';
import { BLOCK_TAGS, parseBody } from './html-blocks';
import { isMarkup, tagName, tokenize } from './html-tokens';

const UNREAD = new Set(['script', 'style', 'template', 'rt', 'rp']);

const gapAt = (name: string) => (BLOCK_TAGS.has(name) ? '\n\n' : /^(br|tr|td|th)$/.test(name) ? '\n' : '');

const tidy = (text: string) => text.replace(/\n\s*\n/g, '\n\n').trim();

/** For markup that is too intricate to parse. */
function withoutTags(html: string): string {
  let isUnread = false;
  const texts = tokenize(html).map((token) => {
    if (!isMarkup(token)) return isUnread ? '' : token;
    const tag = tagName(token) ?? '';
    const name = tag.replace('/', '');
    if (UNREAD.has(name)) isUnread = name === tag;
    return gapAt(name);
  });
  return decodeHTML(texts.join(''));
}

/** What a reader would read out, with a blank line between blocks. */
export function htmlToText(html: string): string {
  if (!/[<&]/.test(html)) return html.trim();
  const nodes = parseBody(html);
  if (!nodes) return tidy(withoutTags(html));
  let text = '';
  const waiting: (DefaultTreeAdapterTypes.ChildNode | string)[] = nodes.reverse();
  for (let node; (node = waiting.pop());) {
    if (typeof node === 'string') text += node;
    else if (defaultTreeAdapter.isTextNode(node)) text += node.value;
    else if (defaultTreeAdapter.isElementNode(node) && !UNREAD.has(node.nodeName)) {
      const gap = gapAt(node.nodeName);
      if (node.nodeName !== 'br' && gap) waiting.push(gap);
      for (const child of node.childNodes.toReversed()) waiting.push(child);
      text += gap;
    }
  }
  return tidy(text);
}
