// Callouts, as `:::note` … `:::` and as a quotation that starts with `[!NOTE]`.
import { escapeText } from 'entities';
import type { MarkdownIt, Token } from 'markdown-it';
import type { CalloutKind } from '../../../../common/blocks/stored-html';

const FENCE = /^:{3,}[ \t]*(?:\{?\.?([a-z][\w-]*)\}?[ \t]*(.*))?$/i;
const ALERT = /^\[!([a-z]+)\][+-]?[ \t]*(.*)\n?/i;

function kindOf(name: string): CalloutKind {
  if (/^(tip|hint|success)$/i.test(name)) return 'tip';
  return /^(warning|caution|danger|important|error|attention)$/i.test(name) ? 'warning' : 'note';
}

function opening(name: string, title: string): string {
  const text = title.trim().replace(/^\[(.*)\]$|^\{.*\}$/, '$1');
  return `<aside class="callout ${kindOf(name)}">\n${text && `<p><strong>${escapeText(text)}</strong></p>\n`}`;
}

const CLOSING = '</aside>\n';

const asHtml = (token: Token, content: string) => Object.assign(token, { type: 'html_block', content });

export function callouts(markdown: MarkdownIt): void {
  const openFences = new WeakMap<object, number>();
  markdown.block.ruler.before(
    'paragraph',
    'callout_fence',
    (state, line, _end, isOnlyAsked) => {
      const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
      if (!state.src.startsWith(':::', start)) return false;
      const [fence, name, title = ''] = FENCE.exec(state.src.slice(start, state.eMarks[line])) ?? [];
      const open = openFences.get(state.tokens) ?? 0;
      if (!fence || (!name && open === 0)) return false;
      if (isOnlyAsked) return true;
      openFences.set(state.tokens, open + (name ? 1 : -1));
      state.push('html_block', '', 0).content = name ? opening(name, title) : CLOSING;
      state.line = line + 1;
      return true;
    },
    { alt: ['paragraph', 'blockquote', 'list'] },
  );

  markdown.core.ruler.after('block', 'callouts', (state) => {
    const { tokens } = state;
    const unclosed = openFences.get(tokens) ?? 0;
    if (unclosed > 0) tokens.push(asHtml(new state.Token('', '', 0), CLOSING.repeat(unclosed)));
    if (!state.src.includes('[!')) return;
    const isAlert: boolean[] = [];
    for (const [index, token] of tokens.entries()) {
      if (token.type === 'blockquote_close' && isAlert.pop()) asHtml(token, CLOSING);
      if (token.type !== 'blockquote_open') continue;
      const paragraph = tokens.slice(index + 1, index + 4);
      const text = paragraph[0]?.type === 'paragraph_open' ? paragraph[1] : undefined;
      const [mark, name = '', title = ''] = ALERT.exec(text?.content ?? '') ?? [];
      isAlert.push(mark !== undefined);
      if (!text || !mark) continue;
      asHtml(token, opening(name, title));
      text.content = text.content.slice(mark.length);
      if (!text.content) for (const part of paragraph) part.hidden = true;
    }
  });
}
