// Readers for the blocks of common/blocks/stored-html.ts. Each gives `undefined` for markup that only resembles its block.
import type { Attrs, Node, Schema } from '@tiptap/pm/model';
import {
  childElements,
  isBlank,
  isBlock,
  isElement,
  isText,
  tagOf,
  textOf,
  type HtmlElement,
  type HtmlNode,
} from './html-tree';
import { classesOf, type Markup } from './markup';

/** What these readers need of the one that calls them. */
export interface Reader {
  schema: Schema;
  inline: (nodes: HtmlNode[]) => Node[];
  blocks: (parent: HtmlElement) => Node[];
}

export function kept(element: HtmlElement, more?: Markup): Markup | null {
  return element.attrs.length > 0 || more ? { attributes: tagOf(element).attributes, ...more } : null;
}

export function imageAttributes(image: HtmlElement): Attrs {
  const { src = '', alt = null } = tagOf(image).attributes;
  return { src, alt };
}

const hasClass = (element: HtmlElement, ...names: string[]) =>
  classesOf(tagOf(element)).some((name) => names.includes(name));

const shownChildren = (parent: HtmlElement) => parent.childNodes.filter((node) => !isBlank(node));

/** `node`, if it is such an element and holds only text. */
const plain = (name: string, node: HtmlNode | undefined) =>
  node && isElement(node) && node.tagName === name && node.childNodes.every(isText) ? node : undefined;

function readCaption({ schema, inline }: Reader, caption: HtmlElement | undefined): Node | undefined {
  if (!caption) return schema.node('caption');
  if (caption.tagName !== 'figcaption' || caption.childNodes.some(isBlock)) return undefined;
  return schema.node(
    'caption',
    { markup: { attributes: tagOf(caption).attributes } },
    inline(caption.childNodes),
  );
}

function readGallery(reader: Reader, figure: HtmlElement): Node | undefined {
  const last = childElements(figure).at(-1);
  const captionElement = last?.tagName === 'figcaption' ? last : undefined;
  const childNodes = figure.childNodes.filter((node) => node !== captionElement);
  const pictures = childNodes.every(isBlank) ? [] : reader.blocks({ ...figure, childNodes });
  const caption = readCaption(reader, captionElement);
  if (!caption || pictures.some(({ type }) => type.name !== 'figure')) return undefined;
  return reader.schema.node('gallery', { markup: kept(figure) }, [...pictures, caption]);
}

/** A picture, a gallery or an embed. */
export function readFigure(reader: Reader, figure: HtmlElement): Node | undefined {
  const [first, second, ...others] = childElements(figure);
  if (hasClass(figure, 'gallery', 'wp-block-gallery') && first?.tagName !== 'img')
    return readGallery(reader, figure);
  const caption = others.length === 0 && readCaption(reader, second);
  if (!caption) return undefined;

  const link = first?.tagName === 'a' ? first : undefined;
  const address = link && tagOf(link).attributes.href;
  if (address && hasClass(figure, 'embed') && plain('a', link)) {
    const title = textOf(link) === address ? '' : textOf(link);
    return reader.schema.node(
      'embed',
      { address, title, markup: kept(figure, { link: tagOf(link) }) },
      caption,
    );
  }
  const image = link ? childElements(link)[0] : first;
  if (image?.tagName !== 'img') return undefined;
  const markup = kept(figure, { image: tagOf(image), link: link && tagOf(link) });
  return reader.schema.node('figure', { ...imageAttributes(image), markup }, caption);
}

export function readDownload(schema: Schema, paragraph: HtmlElement): Node | undefined {
  if (!hasClass(paragraph, 'download')) return undefined;
  const [first, second, ...others] = shownChildren(paragraph);
  const link = plain('a', first);
  const details = plain('small', second);
  if (!link || details !== second || others.length > 0) return undefined;
  return schema.node('download', {
    address: tagOf(link).attributes.href ?? '',
    title: textOf(link),
    details: details ? textOf(details) : '',
    markup: kept(paragraph, { link: tagOf(link) }),
  });
}

export function footnoteMarkAttributes(element: HtmlElement): Attrs | undefined {
  if (element.tagName !== 'sup' || !hasClass(element, 'footnote-ref')) return undefined;
  const link = element.childNodes.length === 1 ? plain('a', element.childNodes[0]) : undefined;
  const href = link && tagOf(link).attributes.href;
  if (!href?.startsWith('#') || !link) return undefined;
  return { note: href.slice(1), label: textOf(link), markup: kept(element, { link: tagOf(link) }) };
}

export function readFootnotes({ schema, blocks }: Reader, section: HtmlElement): Node | undefined {
  const [list, ...others] = childElements(section);
  if (!hasClass(section, 'footnotes') || list?.tagName !== 'ol' || others.length > 0) return undefined;
  const notes = childElements(list).map((item) =>
    schema.node('footnote', { markup: kept(item) }, blocks(item)),
  );
  return schema.node('footnotes', { markup: kept(section, { section: tagOf(list) }) }, notes);
}
