// kramdown's attribute lists, such as {: .wide width="200"}, after a span or on the line beside a block.
import { escapeAttribute, escapeText } from 'entities';
import type { MarkdownIt, Token } from 'markdown-it';
import { parseArguments } from '../shortcode-arguments';

const LIST = /^\{:(?![:/])([^{}\n]{1,500})\}/;
const KEPT = /^(class|id|width|height|target|rel|title|alt|style|lang|dir|start)$/;

function apply(list: string, token: Token | undefined) {
  const { positional, named } = parseArguments(list);
  for (const [, sign, name = ''] of positional.join(' ').matchAll(/([.#])([\w-]+)/g)) {
    if (sign === '.') token?.attrJoin('class', name);
    else token?.attrSet('id', name);
  }
  for (const [name, value] of named) if (KEPT.test(name)) token?.attrSet(name, value);
}

function applyToSpans(children: Token[]) {
  const open: Token[] = [];
  let ended: Token | undefined;
  for (const token of children) {
    const list = token.type === 'text' && ended && LIST.exec(token.content);
    if (list) {
      apply(list[1] ?? '', ended);
      token.content = token.content.slice(list[0].length);
    }
    if (token.nesting === 1) open.push(token);
    if (token.nesting === -1) ended = open.pop();
    else if (token.type !== 'text' || token.content)
      ended = /^(image|code_inline)$/.test(token.type) ? token : undefined;
  }
}

/** Links to the headings, in lists as deep as they are. */
function contentsHtml(tokens: Token[]): string {
  const levels: string[] = [];
  let html = '';
  for (const [index, heading] of tokens.entries()) {
    if (heading.type !== 'heading_open' || tokens[index + 3]?.content.includes('.no_toc')) continue;
    const words = (tokens[index + 1]?.children ?? []).filter(({ type }) => /^(text|code_inline)$/.test(type));
    while (levels.length > 1 && heading.tag <= (levels.at(-2) ?? ''))
      html += levels.pop() ? '</li></ul>' : '';
    const isDeeper = heading.tag > (levels.at(-1) ?? '');
    if (!isDeeper) levels.pop();
    levels.push(heading.tag);
    const label = escapeText(words.map(({ content }) => content).join(''));
    html += `${isDeeper ? '<ul>' : '</li>'}\n<li><a href="#${escapeAttribute(String(heading.attrGet('id') ?? ''))}">${label}</a>`;
  }
  return `${html}${'</li></ul>'.repeat(levels.length)}\n`;
}

/** A list belongs to the block that ends on the line above it, or else to the next. */
function applyToBlocks(tokens: Token[], contents: () => Token): Token[] {
  const kept: Token[] = [];
  /** For each level, where its latest block starts in `kept`. */
  const starts: number[] = [];
  let waiting: string[] = [];
  for (const token of tokens) {
    if (token.type !== 'attribute_list') {
      if (token.nesting !== -1) starts[token.level] = kept.length;
      for (const list of waiting) apply(list, token);
      waiting = [];
      kept.push(token);
    } else if (token.info !== 'after') waiting.push(token.content);
    else if (token.content.trim() === 'toc') {
      const start = starts[token.level] ?? kept.length;
      if (kept[start]?.type.endsWith('list_open')) kept.length = start;
      kept.push(contents());
    } else apply(token.content, kept[starts[token.level] ?? -1]);
  }
  return kept;
}

export function attributeLists(markdown: MarkdownIt): void {
  markdown.block.ruler.before(
    'paragraph',
    'attribute_list',
    (state, line, _end, isOnlyAsked) => {
      const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
      if (!state.src.startsWith('{:', start)) return false;
      const text = state.src.slice(start, state.eMarks[line]).trimEnd();
      const list = LIST.exec(text);
      if (list?.[0] !== text) return false;
      if (isOnlyAsked) return true;
      const token = state.push('attribute_list', '', 0);
      token.content = list[1] ?? '';
      token.info = line > 0 && !state.isEmpty(line - 1) ? 'after' : 'before';
      state.line = line + 1;
      return true;
    },
    { alt: ['paragraph', 'blockquote'] },
  );
  markdown.core.ruler.after('inline', 'attribute-lists', (state) => {
    if (!state.src.includes('{:')) return;
    for (const { children } of state.tokens) applyToSpans(children ?? []);
    const { tokens } = state;
    let content: string | undefined;
    state.tokens = applyToBlocks(tokens, () =>
      // As in kramdown, only the first is filled.
      Object.assign(new state.Token('html_block', '', 0), {
        content: content ? '' : (content = contentsHtml(tokens)),
      }),
    );
  });
}
