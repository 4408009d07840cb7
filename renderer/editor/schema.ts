import { Mark, Node, type Extensions } from '@tiptap/core';
import { Code } from '@tiptap/extension-code';
import { Link } from '@tiptap/extension-link';
import { Table, TableCell, TableHeader, TableRow } from '@tiptap/extension-table';
import { StarterKit } from '@tiptap/starter-kit';
import { Callout } from './callout';
import { Caption } from './captioned';
import { Download, Embed } from './cards';
import { FOOTNOTES } from './footnotes';
import { Gallery } from './gallery';
import { Figure, InlineImage } from './images';
import { KeptMarkup, markupOf, OWN, PHRASE_TAGS } from './markup';

/** A `div`, `section`, `dl` or the like around other blocks. */
const Container = Node.create({
  name: 'container',
  group: 'block',
  content: 'block+',
  defining: true,
  parseHTML: () => [{ tag: `div[data-container][${OWN}]` }],
  renderHTML: ({ HTMLAttributes }) => ['div', { ...HTMLAttributes, 'data-container': '' }, 0],
});

/** Markup that the editor cannot represent. Its text is the HTML itself. */
const RawBlock = Node.create({
  name: 'rawBlock',
  group: 'block',
  content: 'text*',
  marks: '',
  code: true,
  defining: true,
  isolating: true,
  parseHTML: () => [{ tag: `pre[data-raw][${OWN}]`, preserveWhitespace: 'full', priority: 60 }],
  renderHTML: ({ node, HTMLAttributes }) => [
    'pre',
    {
      ...HTMLAttributes,
      'data-raw': node.textContent.startsWith('<!--') ? 'comment' : 'html',
      spellcheck: 'false',
    },
    0,
  ],
  addKeyboardShortcuts() {
    const { editor, name } = this;
    return {
      Backspace: () => {
        const { parent } = editor.state.selection.$from;
        return parent.type.name === name && parent.childCount === 0 && editor.commands.setParagraph();
      },
    };
  },
});

/** The same within a line: a comment, an empty anchor, an embed. */
const RawInline = Node.create({
  name: 'rawInline',
  group: 'inline',
  inline: true,
  atom: true,
  addAttributes: () => ({ html: { default: '', rendered: false, parseHTML: (element) => element.title } }),
  parseHTML: () => [{ tag: `span[data-raw][${OWN}]`, priority: 60 }],
  renderHTML({ node, HTMLAttributes }) {
    const html = node.attrs.html as string;
    const label = html.length > 32 ? `${html.slice(0, 30)}…` : html;
    return ['span', { ...HTMLAttributes, 'data-raw': 'inline', title: html }, label];
  },
});

/** Any other inline element, such as `sup`, `ruby` or `span`. Several can cover the same text. */
const Phrase = Mark.create({
  name: 'phrase',
  priority: 1100,
  excludes: '',
  inclusive: false,
  addAttributes: () => ({
    tag: { default: 'span', rendered: false, parseHTML: ({ localName }) => localName },
  }),
  parseHTML: () => [
    { tag: `[data-phrase][${OWN}]`, priority: 55 },
    { tag: 'sub, sup, kbd, mark, ruby, rt, rp' },
  ],
  renderHTML({ mark, HTMLAttributes }) {
    const tag = mark.attrs.tag as string;
    const { title } = markupOf(mark).attributes ?? {};
    return [PHRASE_TAGS.has(tag) ? tag : 'span', { ...HTMLAttributes, title, 'data-phrase': '' }, 0];
  },
});

/** Widths and alignment of pasted cells are left behind. The table commands expect `colwidth` to exist. */
const cellAttributes = () => ({
  colspan: { default: 1 },
  rowspan: { default: 1 },
  colwidth: { default: null, rendered: false, parseHTML: () => null },
});

const followsItsText = { HTMLAttributes: { dir: 'auto' } };

/** Everything that an article's document can hold. */
export const CONTENT: Extensions = [
  // A trailing paragraph would be an edit that nobody made.
  StarterKit.configure({
    code: false,
    link: false,
    trailingNode: false,
    blockquote: followsItsText,
    bulletList: followsItsText,
    orderedList: followsItsText,
    dropcursor: { color: 'var(--accent)', width: 2 },
  }),
  Code.extend({ excludes: 'code' }),
  Link.extend({
    inclusive: false,
    addAttributes: () => ({ href: { default: null, parseHTML: (element) => element.getAttribute('href') } }),
  }).configure({
    openOnClick: false,
    markdownLinks: true,
    defaultProtocol: 'https',
    // File names such as `setup.py` look like hosts, and must stay text.
    shouldAutoLink: (text) => /^(https?:\/\/|www\.)/i.test(text),
    HTMLAttributes: { target: null, rel: null },
  }),
  Table,
  TableRow,
  TableHeader.extend({ addAttributes: cellAttributes }),
  TableCell.extend({ addAttributes: cellAttributes }),
  Container,
  Callout,
  Figure,
  Gallery,
  Embed,
  Download,
  ...FOOTNOTES,
  Caption,
  InlineImage,
  RawBlock,
  RawInline,
  Phrase,
  KeptMarkup,
];
