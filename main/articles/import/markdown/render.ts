import MarkdownIt, { type Token } from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { footnoteMarkHtml } from '../../../../common/blocks/stored-html';
import { slugify } from '../../../../common/slug';
import { refuse } from '../item-faults';
import { callouts } from './callouts';
import { attributeLists } from './kramdown';

const markdown = new MarkdownIt({ html: true, linkify: true })
  .use(footnotes)
  .use(attributeLists)
  .use(callouts);
// Else a file name such as notes.md would be taken for a site in Moldova.
markdown.linkify.set({ fuzzyLink: false });

/** Footnotes are written as the editor stores them. */
const footnoteNumber = (token: Token | undefined) => (token?.meta as { id: number }).id + 1;
Object.assign(markdown.renderer.rules, {
  footnote_ref: (tokens, at) =>
    footnoteMarkHtml(String(footnoteNumber(tokens[at])), footnoteNumber(tokens[at])),
  footnote_block_open: () => '<section class="footnotes">\n<ol>\n',
  footnote_open: (tokens, at) => `<li id="fn-${footnoteNumber(tokens[at])}">`,
  footnote_anchor: () => '',
} satisfies typeof markdown.renderer.rules);

/** A token takes a few hundred bytes, and one character of the text can make several. */
const MOST_TOKENS = 650_000;
const MOST_LINES = 200_000;
/** E-mail addresses become links in a later pass, whose tokens are not counted. */
const MOST_AT_SIGNS = 50_000;

function countToken(env: unknown) {
  const counts = env as { tokens: number };
  if (++counts.tokens > MOST_TOKENS)
    refuse(`It has more than ${MOST_TOKENS.toLocaleString()} pieces of markup.`);
}

markdown.block.State = class extends markdown.block.State {
  override push(type: string, tag: string, nesting: 1 | 0 | -1) {
    countToken(this.env);
    return super.push(type, tag, nesting);
  }
};
markdown.inline.State = class extends markdown.inline.State {
  override push(type: string, tag: string, nesting: 1 | 0 | -1) {
    countToken(this.env);
    return super.push(type, tag, nesting);
  }
};

/** Both generators give each heading an id, to which links within and between posts point. */
markdown.core.ruler.after('block', 'heading-ids', ({ tokens }) => {
  const uses = new Map<string, number>();
  for (const [index, token] of tokens.entries()) {
    const heading = token.type === 'heading_open' && tokens[index + 1];
    if (!heading) continue;
    const chosen = /\{#([\w-]+)\}$/.exec(heading.content);
    if (chosen) heading.content = heading.content.slice(0, chosen.index).trimEnd();
    const id = chosen?.[1] ?? slugify(heading.content.replace(/\]\([^()]*\)|[.,]/g, ''));
    const used = uses.get(id) ?? 0;
    uses.set(id, used + 1);
    if (id) token.attrSet('id', used > 0 ? `${id}-${used}` : id);
  }
});

/** CommonMark with tables, strikethrough, footnotes, callouts, attribute lists and HTML. */
export function renderMarkdown(text: string): string {
  if (text.split('\n', MOST_LINES + 2).length > MOST_LINES + 1)
    refuse(`It has more than ${MOST_LINES.toLocaleString()} lines.`);
  if (text.split('@', MOST_AT_SIGNS + 2).length > MOST_AT_SIGNS + 1)
    refuse(`It has more than ${MOST_AT_SIGNS.toLocaleString()} @ signs.`);
  return markdown.render(text, { tokens: 0 });
}

export const renderInline = (text: string) => markdown.renderInline(text, { tokens: 0 });
