import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { slugify } from '../../../../common/slug';

const markdown = new MarkdownIt({ html: true, linkify: true }).use(footnotes);
// Else a file name such as notes.md would be taken for a site in Moldova.
markdown.linkify.set({ fuzzyLink: false });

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

/** CommonMark with tables, strikethrough, footnotes and HTML. */
export const renderMarkdown = (text: string) => markdown.render(text);
