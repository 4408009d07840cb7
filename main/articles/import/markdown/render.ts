import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { slugify } from '../../../../common/slug';
import { refuse } from '../item-faults';
import { attributeLists } from './kramdown';

const markdown = new MarkdownIt({ html: true, linkify: true }).use(footnotes).use(attributeLists);
// Else a file name such as notes.md would be taken for a site in Moldova.
markdown.linkify.set({ fuzzyLink: false });

/** A token takes a few hundred bytes, and one character of the text can make several. */
const MOST_TOKENS = 400_000;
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

/** CommonMark with tables, strikethrough, footnotes, attribute lists and HTML. */
export function renderMarkdown(text: string, note: (reason: string) => void): string {
  if (text.split('\n', MOST_LINES + 1).length > MOST_LINES)
    refuse(`It has more than ${MOST_LINES.toLocaleString()} lines.`);
  if (text.split('@', MOST_AT_SIGNS + 2).length > MOST_AT_SIGNS + 1)
    refuse(`It has more than ${MOST_AT_SIGNS.toLocaleString()} @ signs.`);
  return markdown.render(text, { tokens: 0, note });
}

export const renderInline = (text: string) =>
  markdown.renderInline(text, { tokens: 0, note: () => undefined });
