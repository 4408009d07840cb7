// The HTML that a body holds for each block. It is plain, so that it reads well in any other program: players,
// colours and links back from footnotes are added when it is served. Arguments named `…html` are not escaped.
import { escapeAttribute, escapeText } from 'entities';
import { byteSize } from '../byte-size';
import type { Embed } from './embeds';

export type Width = 'wide' | 'full';

export const CALLOUT_KINDS = ['note', 'tip', 'warning'] as const;
export type CalloutKind = (typeof CALLOUT_KINDS)[number];

interface Frame {
  captionHtml?: string;
  width?: Width;
}

export interface Picture extends Frame {
  src: string;
  alt?: string;
}

const classAttribute = (...names: (string | undefined)[]) =>
  names.some(Boolean) ? ` class="${names.filter(Boolean).join(' ')}"` : '';

const caption = (html = '') => html && `<figcaption>${html}</figcaption>`;

const lines = (parts: string[]) => `\n${parts.filter(Boolean).join('\n')}\n`;

export function pictureHtml({ src, alt = '', captionHtml, width }: Picture): string {
  const image = `<img src="${escapeAttribute(src)}" alt="${escapeAttribute(alt)}">`;
  return `<figure${classAttribute(width)}>${image}${caption(captionHtml)}</figure>`;
}

export function galleryHtml(pictures: Picture[], { captionHtml, width }: Frame = {}): string {
  const parts = [...pictures.map(pictureHtml), caption(captionHtml)];
  return `<figure${classAttribute('gallery', width)}>${lines(parts)}</figure>`;
}

export function embedHtml({ address, title }: Embed, { captionHtml, width }: Frame = {}): string {
  const link = `<a href="${escapeAttribute(address)}">${escapeText(title || address)}</a>`;
  return `<figure${classAttribute('embed', width)}>${link}${caption(captionHtml)}</figure>`;
}

/** `blocksHtml` is one or more blocks, such as paragraphs. */
export const calloutHtml = (blocksHtml: string, kind: CalloutKind = 'note') =>
  `<aside class="callout ${kind}">${lines([blocksHtml.trim()])}</aside>`;

export function codeHtml(text: string, language = ''): string {
  const name = language.replace(/\s/g, '');
  return `<pre><code${classAttribute(name && `language-${escapeAttribute(name)}`)}>${escapeText(text)}</code></pre>`;
}

interface Download {
  address: string;
  fileName: string;
  /** What the link says, if not the file's name. */
  title?: string;
  bytes?: number;
}

export function downloadHtml({ address, fileName, title, bytes }: Download): string {
  const link = `<a href="${escapeAttribute(address)}" download="${escapeAttribute(fileName)}">${escapeText(title || fileName)}</a>`;
  const type = /\.([a-z\d]{1,8})$/i.exec(fileName)?.[1]?.toUpperCase();
  const details = [type, bytes !== undefined && byteSize(bytes)].filter(Boolean).join(', ');
  return `<p class="download">${link}${details && ` <small>${details}</small>`}</p>`;
}

const footnoteId = (name: string) => `fn-${name.replace(/[^\p{L}\p{N}_-]/gu, '-')}`;

/** The mark in the text. `name` is unique in the article and does not change; `number` is its place in the list. */
export const footnoteMarkHtml = (name: string, number: number) =>
  `<sup class="footnote-ref"><a href="#${footnoteId(name)}">${number}</a></sup>`;

export const FOOTNOTE_LIST = { start: '<section class="footnotes">\n<ol>\n', end: '</ol>\n</section>' };

/** The list that ends the body. A note's `html` is a line of text, or blocks. */
export function footnotesHtml(notes: { name: string; html: string }[]): string {
  const items = notes.map(({ name, html }) => `<li id="${footnoteId(name)}">${html.trim()}</li>\n`);
  return notes.length > 0 ? FOOTNOTE_LIST.start + items.join('') + FOOTNOTE_LIST.end : '';
}
