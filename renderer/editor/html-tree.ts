import { defaultTreeAdapter, type DefaultTreeAdapterTypes } from 'parse5';
import { isBlockTag } from '../../common/html-blocks';
import type { Tag } from './markup';

export type HtmlNode = DefaultTreeAdapterTypes.ChildNode;
export type HtmlElement = DefaultTreeAdapterTypes.Element;

export const isElement = (node: HtmlNode): node is HtmlElement => defaultTreeAdapter.isElementNode(node);
export const isText = (node: HtmlNode): node is DefaultTreeAdapterTypes.TextNode =>
  defaultTreeAdapter.isTextNode(node);
export const isBlank = (node: HtmlNode) => isText(node) && !/[^\t\n\f\r ]/.test(node.value);
export const isBlock = (node: HtmlNode): boolean => isBlockTag(node.nodeName);

export const childElements = (parent: HtmlElement): HtmlElement[] => parent.childNodes.filter(isElement);

export const tagOf = (element: HtmlElement): Tag => ({
  name: element.tagName,
  attributes: Object.fromEntries(element.attrs.map(({ name, value }) => [name, value])),
});

export const textOf = (node: HtmlNode): string =>
  isText(node) ? node.value : isElement(node) ? node.childNodes.map(textOf).join('') : '';

const keepsSpace = ({ name, attributes: { style = '' } }: Tag) =>
  name === 'pre' || /white-space:\s*(pre|break)/i.test(style);

/** Equal for two trees that differ only in white space that a browser does not show. */
export function fingerprint(nodes: HtmlNode[], exact = false, inBlock = true): string {
  const breaksLine = (node?: HtmlNode) => (node ? isBlock(node) || node.nodeName === 'br' : inBlock);
  // A comment shows nothing, so the white space around it counts by what lies beyond.
  function followsBreak(ordered: HtmlNode[]): boolean[] {
    let last: HtmlNode | undefined;
    return ordered.map((node) => {
      const follows = breaksLine(last);
      if (node.nodeName !== '#comment' && !isBlank(node)) last = node;
      return follows;
    });
  }
  const startsLine = followsBreak(nodes);
  const endsLine = followsBreak(nodes.toReversed()).reverse();
  const parts = nodes.map((node, index) => {
    if (isElement(node)) {
      const tag = tagOf(node);
      const content = fingerprint(node.childNodes, exact || keepsSpace(tag), isBlock(node));
      return `<${tag.name}${JSON.stringify(Object.entries(tag.attributes).sort())}${content}>`;
    }
    if (!isText(node)) return `<${JSON.stringify('data' in node ? node.data : '')}>`;
    if (exact) return JSON.stringify(node.value);
    let text = node.value.replace(/[\t\n\f\r ]+/g, ' ');
    if (startsLine[index]) text = text.replace(/^ /, '');
    if (endsLine[index]) text = text.replace(/ $/, '');
    return text && JSON.stringify(text);
  });
  return parts.join('');
}
