import type { Mark, Node } from '@tiptap/pm/model';
import { escapeAttribute, escapeText } from 'entities';
import type { ImageAttributes } from './images';
import { MARK_TAGS, markupOf, startsRightToLeft } from './markup';

type Attributes = Record<string, string | null | undefined>;

function startTag(name: string, attributes: Attributes = {}): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    typeof value === 'string' ? ` ${key}="${escapeAttribute(value)}"` : '',
  );
  return `<${name}${written.join('')}>`;
}

const element = (name: string, attributes: Attributes | undefined, content: string) =>
  `${startTag(name, attributes)}${content}</${name}>`;

const lines = (parts: string[]) => `\n${parts.join('\n')}\n`;

function imageTag(node: Node, attributes?: Attributes): string {
  const { src, alt } = node.attrs as ImageAttributes;
  return startTag('img', { ...attributes, src, alt });
}

const writeLink = (node: Node, href: string, text: string) =>
  element('a', { ...markupOf(node).link?.attributes, href }, escapeText(text));

function writeLeaf(node: Node): string {
  const { attributes } = markupOf(node);
  if (node.isText) return escapeText(node.textContent);
  if (node.type.name === 'image') return imageTag(node, attributes);
  if (node.type.name === 'footnoteMark')
    return element(
      'sup',
      attributes,
      writeLink(node, `#${node.attrs.note as string}`, node.attrs.label as string),
    );
  return node.type.name === 'hardBreak' ? startTag('br', attributes) : (node.attrs.html as string);
}

function writeMark(mark: Mark, content: string): string {
  const { name } = mark.type;
  const { tag, attributes } = markupOf(mark);
  const usual = name === 'phrase' ? (mark.attrs.tag as string) : MARK_TAGS[name as keyof typeof MARK_TAGS][0];
  const link = name === 'link' ? { href: mark.attrs.href as string } : {};
  return element(tag ?? usual ?? name, { ...attributes, ...link }, content);
}

/** The document holds marks as sets. The one that runs furthest goes outside, so that it stays one element. */
function writeInline(nodes: readonly Node[], open: Mark[] = []): string {
  let html = '';
  for (let start = 0, node = nodes[0]; node; node = nodes[start]) {
    const runs = node.marks
      .filter((mark) => !mark.isInSet(open))
      .map((mark) => {
        let end = start + 1;
        while (mark.isInSet(nodes[end]?.marks ?? [])) end++;
        return { mark, end, order: markupOf(mark).order ?? Number.MAX_SAFE_INTEGER };
      });
    const [run] = runs.sort((left, right) => right.end - left.end || left.order - right.order);
    html += run
      ? writeMark(run.mark, writeInline(nodes.slice(start, run.end), [...open, run.mark]))
      : writeLeaf(node);
    start = run?.end ?? start + 1;
  }
  return html;
}

function amidComments(node: Node, html: string): string {
  const { before = '', after = '' } = markupOf(node);
  return before + html + after;
}

const isParagraph = (node: Node) => node.type.name === 'paragraph';

/** Whether the source had this text in no paragraph. */
export const isBare = (node: Node | undefined) => !!node && isParagraph(node) && markupOf(node).tag === '';

/** The only paragraph of a list item or cell needs no tags. Two without tags would run together. */
function writeChildren({ children, type }: Node): string {
  const isTight = /^(listItem|footnote|table)/.test(type.name) && children.filter(isParagraph).length === 1;
  const bare = children.map((child, index) =>
    isBare(child)
      ? !isBare(children[index - 1]) && !isBare(children[index + 1])
      : isTight && isParagraph(child) && child.attrs.markup === null,
  );
  const parts = children.map((child, index) =>
    bare[index] ? amidComments(child, writeInline(child.children)) : writeNode(child),
  );
  return `${bare[0] ? '' : '\n'}${parts.join('\n')}${bare.at(-1) ? '' : '\n'}`;
}

function writeRows({ children: rows }: Node): string {
  const lastInHead = rows.findLastIndex((row) => markupOf(row).section?.name === 'thead');
  const sections: { name: string; start: string; rows: string[] }[] = [];
  for (const [index, row] of rows.entries()) {
    const { name = index < lastInHead ? 'thead' : 'tbody', attributes } = markupOf(row).section ?? {};
    const start = startTag(name, attributes);
    if (sections.at(-1)?.start !== start) sections.push({ name, start, rows: [] });
    sections.at(-1)?.rows.push(writeNode(row));
  }
  return lines(sections.map((section) => `${section.start}${lines(section.rows)}</${section.name}>`));
}

function writeCode(node: Node): string {
  const { tag, code } = markupOf(node);
  const language = node.attrs.language as string | null;
  const text = escapeText(node.textContent);
  // A parser drops a line break that directly follows <pre>.
  if (tag === 'pre' && !language) return text.replace(/^\n/, '\n\n');
  const classes = code?.attributes.class?.split(/\s+/) ?? [];
  const at = classes.findIndex((name) => name.startsWith('language-'));
  classes.splice(Math.max(at, 0), at < 0 ? 0 : 1, ...(language ? [`language-${language}`] : []));
  return element('code', { ...code?.attributes, class: classes.join(' ') || null }, text);
}

function writeFigure(node: Node): string {
  const { image, link } = markupOf(node);
  const picture = imageTag(node, image?.attributes);
  return (link ? element('a', link.attributes, picture) : picture) + writeNode(node.child(0));
}

/** An embed or a file to download. A link needs some text. */
function writeCard(node: Node): string {
  const { address, title, details } = node.attrs as Record<'address' | 'title' | 'details', string>;
  const link = writeLink(node, address, title || markupOf(node).link?.attributes.download || address);
  return details ? `${link} ${element('small', {}, escapeText(details))}` : link;
}

const writeNode = (node: Node, added?: Attributes): string => amidComments(node, writeElement(node, added));

function writeElement(node: Node, added?: Attributes): string {
  const { tag, section, attributes: kept } = markupOf(node);
  const attributes = { ...kept, ...added };
  const wrap = (name: string, content: string, more?: Attributes) =>
    element(name, { ...attributes, ...more }, content);
  const unlessOne = (name: string) =>
    node.attrs[name] === 1 && kept?.[name] !== '1' ? null : String(node.attrs[name]);
  const parts = () => node.children.map((child) => writeNode(child));

  switch (node.type.name) {
    case 'paragraph':
      return wrap(tag && tag !== 'pre' ? tag : 'p', writeInline(node.children));
    case 'heading':
      return wrap(`h${node.attrs.level as number}`, writeInline(node.children));
    case 'caption':
      return node.childCount > 0 || node.attrs.markup !== null
        ? wrap('figcaption', writeInline(node.children))
        : '';
    case 'blockquote':
      return wrap('blockquote', writeChildren(node));
    case 'container':
      return wrap(tag ?? 'div', writeChildren(node));
    case 'bulletList':
      return wrap('ul', lines(parts()));
    case 'orderedList':
      return wrap('ol', lines(parts()), {
        start: unlessOne('start'),
        type: node.attrs.type as string | null,
      });
    case 'footnotes':
      return wrap('section', lines([element('ol', section?.attributes, lines(parts()))]));
    case 'listItem':
    case 'footnote':
      return wrap('li', writeChildren(node));
    case 'codeBlock':
      return wrap('pre', writeCode(node));
    case 'horizontalRule':
      return startTag('hr', attributes);
    case 'figure':
      return wrap('figure', writeFigure(node));
    case 'gallery':
      return wrap('figure', lines(parts().filter(Boolean)));
    case 'embed':
      return wrap('figure', writeCard(node) + parts().join(''), { class: attributes.class ?? 'embed' });
    case 'download':
      return wrap('p', writeCard(node));
    case 'table':
      return wrap('table', writeRows(node));
    case 'tableRow':
      return wrap('tr', parts().join(''));
    case 'tableHeader':
    case 'tableCell':
      return wrap(node.type.name === 'tableCell' ? 'td' : 'th', writeChildren(node), {
        colspan: unlessOne('colspan'),
        rowspan: unlessOne('rowspan'),
      });
    default:
      return node.textContent;
  }
}

/** A top-level node as HTML. Text that stood in no paragraph gets one, unless `keepBare` is set. */
export function writeBlock(node: Node, keepBare = false): string {
  if (keepBare && isBare(node)) return amidComments(node, writeInline(node.children));
  const needsDirection =
    node.attrs.markup === null && !node.type.spec.code && startsRightToLeft(node.textContent);
  return writeNode(node, needsDirection ? { dir: 'rtl' } : {});
}
