import { Extension } from '@tiptap/core';
import type { Mark, Node } from '@tiptap/pm/model';
import { CALLOUT_KINDS, type CalloutKind, type Width } from '../../common/blocks/stored-html';

type Attributes = Record<string, string>;

export interface Tag {
  name: string;
  attributes: Attributes;
}

/** What the source said about a node or mark beyond what the editor models. It is written back, never shown. */
export interface Markup {
  /** Set where it is not the usual tag, as with `b` for bold. Empty for text that stands in no paragraph. */
  tag?: string;
  attributes?: Attributes;
  /** A mark's place among the start tags of its paragraph, which keeps nesting and neighbours as they were. */
  order?: number;
  /** Elements that have no node of their own. */
  section?: Tag;
  code?: Tag;
  link?: Tag;
  image?: Tag;
  /** Another editor's comments around a block, as they stood in the source. */
  before?: string;
  after?: string;
}

export const markupOf = (item: Node | Mark) => (item.attrs.markup ?? {}) as Markup;

export const idOf = (node: Node) => markupOf(node).attributes?.id;

type HasAttributes = Pick<Markup, 'attributes'>;

export const classesOf = ({ attributes }: HasAttributes): string[] => attributes?.class?.match(/\S+/g) ?? [];

/** Rubric's, WordPress's and Ghost's classes for a block that is wider than the text. */
export const WIDTH_CLASS = /^(?:align|kg-width-)?(wide|full)$/;

export const widthOf = (markup: HasAttributes) =>
  classesOf(markup).flatMap((name) => WIDTH_CLASS.exec(name)?.[1] ?? [])[0] as Width | undefined;

export function calloutKindOf(markup: HasAttributes): CalloutKind | undefined {
  const classes = classesOf(markup);
  return classes.includes('callout')
    ? (CALLOUT_KINDS.find((kind) => classes.includes(kind)) ?? 'note')
    : undefined;
}

export const MARK_TAGS = {
  link: ['a'],
  bold: ['strong', 'b'],
  italic: ['em', 'i'],
  strike: ['s', 'del', 'strike'],
  underline: ['u'],
  code: ['code'],
};

/** Inline elements that only describe their text, and so are safe to show. */
export const PHRASE_TAGS = new Set([
  ...Object.values(MARK_TAGS).flat(),
  ...'abbr acronym bdi bdo big cite data dfn font ins kbd mark q rb rp rt ruby samp small span'.split(' '),
  ...'sub sup time tt var'.split(' '),
]);

/**
 * The attribute that carries markup through the clipboard. Its name cannot be guessed, so a web page cannot
 * slip hidden attributes or scripts into an article by way of a paste.
 */
export const OWN = `data-rubric-${crypto.randomUUID().slice(0, 8)}`;

export const startsRightToLeft = (text: string) =>
  /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u.test(text);

/** Direction, language, alignment and the kind of block are all that reaches the page: an article cannot restyle the app. */
function shownAttributes(markup: Markup | null) {
  const { dir, lang, style = '', align } = markup?.attributes ?? {};
  return {
    [OWN]: markup ? JSON.stringify(markup) : '',
    ...(dir && { dir }),
    lang,
    'data-tag': markup?.tag,
    'data-align': /text-align:\s*(\w+)/.exec(style)?.[1] ?? align,
    'data-width': markup && widthOf(markup),
    'data-callout': markup && calloutKindOf(markup),
  };
}

export const KeptMarkup = Extension.create({
  name: 'keptMarkup',
  addGlobalAttributes() {
    return [
      {
        types: this.extensions.map(({ name }) => name).filter((name) => name !== 'text' && name !== 'doc'),
        attributes: {
          markup: {
            default: null,
            keepOnSplit: false,
            parseHTML: (element) => JSON.parse(element.getAttribute(OWN) || 'null') as unknown,
            renderHTML: ({ markup }) => shownAttributes(markup as Markup | null),
          },
        },
      },
    ];
  },
});
