import { defaultTreeAdapter, type DefaultTreeAdapterTypes } from 'parse5';
import { BLOCK_TAGS, parseBody } from './html-blocks';

const UNREAD = new Set(['script', 'style', 'template', 'rt', 'rp']);

/** What a reader would read out, with a blank line between blocks. */
export function htmlToText(html: string): string {
  if (!/[<&]/.test(html)) return html.trim();
  let text = '';
  const waiting: (DefaultTreeAdapterTypes.ChildNode | string)[] = parseBody(html).reverse();
  for (let node; (node = waiting.pop());) {
    if (typeof node === 'string') text += node;
    else if (defaultTreeAdapter.isTextNode(node)) text += node.value;
    else if (defaultTreeAdapter.isElementNode(node) && !UNREAD.has(node.nodeName)) {
      const gap = BLOCK_TAGS.has(node.nodeName) ? '\n\n' : /^(br|tr|td|th)$/.test(node.nodeName) ? '\n' : '';
      if (node.nodeName !== 'br' && gap) waiting.push(gap);
      for (const child of node.childNodes.toReversed()) waiting.push(child);
      text += gap;
    }
  }
  return text.replace(/\n\s*\n/g, '\n\n').trim();
}
