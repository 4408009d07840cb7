import type { Attrs, Mark, Node, Schema } from '@tiptap/pm/model';
import { TableMap } from '@tiptap/pm/tables';
import { parseBody } from '../../common/html-blocks';
import { liftComments, peelComments, withComments } from './block-comments';
import {
  childElements,
  fingerprint,
  isBlank,
  isBlock,
  isElement,
  isText,
  tagOf,
  textOf,
  type HtmlElement,
  type HtmlNode,
} from './html-tree';
import { MARK_TAGS, PHRASE_TAGS, startsRightToLeft, type Markup } from './markup';
import {
  footnoteMarkAttributes,
  imageAttributes,
  kept,
  readDownload,
  readFigure,
  readFootnotes,
  type Reader,
} from './read-story-blocks';
import { writeBlock } from './write-block';

const MAX_DEPTH = 64;
const MAX_CELLS = 100_000;
const WRAPPERS = new Set(
  'address article aside center dd details div dl dt figcaption figure footer header nav section summary'.split(
    ' ',
  ),
);

const STORY_READERS: Partial<Record<string, typeof readFigure>> = {
  figure: readFigure,
  section: readFootnotes,
};

interface Source {
  schema: Schema;
  html: string;
}

function readMark(schema: Schema, element: HtmlElement, around: readonly Mark[], order: number): Mark {
  const { name: tag, attributes } = tagOf(element);
  const markup: Markup = { tag, attributes, order };
  const name = Object.entries(MARK_TAGS).find(([, tags]) => tags.includes(tag))?.[0];
  const isAnchor = tag === 'a' && attributes.href === undefined;
  return !name || isAnchor || around.some(({ type }) => type.name === name)
    ? schema.mark('phrase', { tag, markup })
    : schema.mark(name, { href: attributes.href, markup });
}

/** Spaces stay as they were typed. Line breaks and tabs only lay out the source, and collapse. */
function readInline({ schema, html }: Source, line: HtmlNode[]): Node[] {
  let order = 0;
  const read = (nodes: HtmlNode[], marks: readonly Mark[]): Node[] =>
    nodes.flatMap((node, index) => {
      const leaf = (name: string, attributes: Attrs) => schema.node(name, attributes, undefined, marks);
      if (isText(node)) {
        const isEdge = (other?: HtmlNode) => (other ? other.nodeName === 'br' : nodes === line);
        const text = node.value.replace(/[\t\n\f\r ]+/g, (space, at: number) => {
          if (!/[^ ]/.test(space)) return space;
          const opens = at === 0;
          const closes = at + space.length === node.value.length;
          return (opens && isEdge(nodes[index - 1])) || (closes && isEdge(nodes[index + 1])) ? '' : ' ';
        });
        return text ? schema.text(text, marks) : [];
      }
      if (isElement(node)) {
        if (node.tagName === 'br') return leaf('hardBreak', { markup: kept(node) });
        if (node.tagName === 'img') return leaf('image', { ...imageAttributes(node), markup: kept(node) });
        const footnote = footnoteMarkAttributes(node);
        if (footnote) return leaf('footnoteMark', footnote);
        if (PHRASE_TAGS.has(node.tagName) && node.childNodes.length > 0 && !node.childNodes.some(isBlock)) {
          return read(node.childNodes, readMark(schema, node, marks, order++).addToSet(marks));
        }
      }
      const { startOffset = 0, endOffset = 0 } = node.sourceCodeLocation ?? {};
      return leaf('rawInline', { html: html.slice(startOffset, endOffset) });
    });
  return read(line, []);
}

function bareParagraph(source: Source, line: HtmlNode[]): Node {
  return source.schema.node('paragraph', { markup: { tag: '' } }, readInline(source, line));
}

function readChildren(source: Source, parent: HtmlElement): Node[] {
  const blocks: Node[] = [];
  let line: HtmlNode[] = [];
  const endLine = () => {
    if (!line.every(isBlank)) blocks.push(bareParagraph(source, line));
    line = [];
  };
  for (const { node: child, ...comments } of liftComments(source.html, parent.childNodes)) {
    if (isElement(child) && isBlock(child)) {
      endLine();
      blocks.push(withComments(readElement(source, child), comments));
    } else line.push(child);
  }
  endLine();
  const needsParagraph = parent.tagName === 'li' ? blocks[0]?.type.name !== 'paragraph' : blocks.length === 0;
  return needsParagraph ? [bareParagraph(source, []), ...blocks] : blocks;
}

const readerOf = (source: Source): Reader => ({
  schema: source.schema,
  inline: (nodes) => readInline(source, nodes),
  blocks: (parent) => readChildren(source, parent),
});

function readTable(source: Source, element: HtmlElement): Node {
  const { schema } = source;
  const span = (text?: string) => Math.max(parseInt(text ?? '') || 1, 1);
  const readCell = (cell: HtmlElement) => {
    const { colspan, rowspan } = tagOf(cell).attributes;
    const attributes = { colspan: span(colspan), rowspan: span(rowspan), markup: kept(cell) };
    return schema.node(
      cell.tagName === 'th' ? 'tableHeader' : 'tableCell',
      attributes,
      readChildren(source, cell),
    );
  };
  const rows = childElements(element).flatMap((section) =>
    childElements(section).map((row) =>
      schema.node(
        'tableRow',
        { markup: kept(row, { section: tagOf(section) }) },
        childElements(row).map(readCell),
      ),
    ),
  );
  const table = schema.node('table', { markup: kept(element) }, rows);
  const area = ({ attrs }: Node) => (attrs.colspan as number) * (attrs.rowspan as number);
  const isHuge = (row: Node) =>
    row.children.reduce((sum, cell) => sum + area(cell), 0) * rows.length > MAX_CELLS;
  if (rows.some(isHuge)) throw new RangeError('The table is too large to map');
  // The table commands would pad or trim a ragged table without being asked.
  if (TableMap.get(table).problems) throw new RangeError('The table is ragged');
  return table;
}

/** Throws a RangeError, as the schema does, for what has no place in the document. */
function readElement(source: Source, element: HtmlElement): Node {
  const { name, attributes } = tagOf(element);
  const create = (type: string, content: Node[], more?: Attrs) =>
    source.schema.node(type, { markup: kept(element), ...more }, content);
  const inline = () => readInline(source, element.childNodes);
  const items = () =>
    liftComments(source.html, element.childNodes).flatMap(({ node, ...comments }) =>
      isElement(node) ? withComments(readElement(source, node), comments) : [],
    );

  if (/^h[1-6]$/.test(name)) return create('heading', inline(), { level: Number(name[1]) });
  switch (name) {
    case 'p': {
      const download = readDownload(source.schema, element);
      if (download) return download;
      const isOptional = ['li', 'td', 'th'].includes(element.parentNode?.nodeName ?? '');
      return create('paragraph', inline(), isOptional ? { markup: kept(element, { tag: 'p' }) } : {});
    }
    case 'blockquote':
      return create('blockquote', readChildren(source, element));
    case 'ul':
      return create('bulletList', items());
    case 'ol':
      return create('orderedList', items(), { start: Number(attributes.start ?? 1), type: attributes.type });
    case 'li':
      return create('listItem', readChildren(source, element));
    case 'hr':
      return create('horizontalRule', []);
    case 'table':
      return readTable(source, element);
    case 'pre': {
      const code = childElements(element).map(tagOf)[0];
      const text = textOf(element);
      return create('codeBlock', text ? [source.schema.text(text)] : [], {
        language: /(?:^|\s)language-(\S+)/.exec(code?.attributes.class ?? '')?.[1] ?? null,
        markup: kept(element, code ? { code } : { tag: 'pre' }),
      });
    }
  }
  if (!WRAPPERS.has(name)) throw new RangeError(`There is no node for <${name}>`);
  const storyBlock = STORY_READERS[name]?.(readerOf(source), element);
  if (storyBlock) return storyBlock;
  const markup = kept(element, { tag: name });
  return element.childNodes.some(isBlock)
    ? create('container', readChildren(source, element), { markup })
    : create('paragraph', inline(), { markup });
}

const isDeeperThan = (limit: number, nodes: HtmlNode[]): boolean =>
  nodes.some((node) => isElement(node) && (limit === 0 || isDeeperThan(limit - 1, node.childNodes)));

/** The tree of `html`, unless the parser had to drop or guess at a part that someone may still want. */
function soundTree(html: string): HtmlNode[] | undefined {
  const errors: string[] = [];
  const nodes = parseBody(html, ({ code }) => errors.push(code));
  if (!nodes) return undefined;
  const first = nodes[0]?.sourceCodeLocation;
  const last = nodes.at(-1)?.sourceCodeLocation;
  const isUnclosed = (node: HtmlNode) =>
    isElement(node) && !node.sourceCodeLocation?.endTag && !['p', 'hr', 'br', 'img'].includes(node.tagName);
  const isBroken =
    errors.some((code) => /eof|attribute|null/.test(code)) ||
    first?.startOffset !== 0 ||
    last?.endOffset !== html.length ||
    nodes.some(isUnclosed);
  return isBroken || isDeeperThan(MAX_DEPTH, nodes) ? undefined : nodes;
}

function readVisually(source: Source, nodes: HtmlNode[]): Node | undefined {
  const [first] = nodes;
  try {
    const node =
      first && isElement(first) && isBlock(first) ? readElement(source, first) : bareParagraph(source, nodes);
    const isOnlyRaw = node.childCount > 0 && node.children.every(({ type }) => type.name === 'rawInline');
    if (isOnlyRaw || !node.type.isInGroup('block')) return undefined;
    // Only new blocks, which have no markup, are given a direction when they are written.
    return node.attrs.markup === null && startsRightToLeft(node.textContent)
      ? node.type.create({ ...node.attrs, markup: {} }, node.content)
      : node;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * A block is a visual node only if writing that node gives the same tree again, so the readers above may pass over
 * whatever they do not know.
 */
function readIfFaithful(schema: Schema, html: string): Node {
  if (html === '') return schema.node('paragraph');
  const nodes = soundTree(html);
  const node = nodes && readVisually({ schema, html }, nodes);
  const written = node && writeBlock(node, true);
  const survives =
    written === html ||
    (written !== undefined && nodes && fingerprint(parseBody(written) ?? []) === fingerprint(nodes));
  return node && survives ? node : schema.node('rawBlock', null, schema.text(html));
}

/** One top-level block, without the white space around it, as a node. */
export function readBlock(schema: Schema, html: string): Node {
  const { block, ...comments } = peelComments(html);
  return withComments(readIfFaithful(schema, block), comments);
}
