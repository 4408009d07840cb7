import { decodeHTMLStrict, escapeText } from 'entities';

/** Those of SyntaxHighlighter, WordPress.com, Crayon, CodeColorer, Enlighter and Prism. */
const GENERAL = 'code sourcecode source crayon cc cci enlighter prism'.split(' ');
/** SyntaxHighlighter also has a shortcode for each language. */
const LANGUAGES =
  `as3 bash c clojure cpp csharp css delphi diff erlang fsharp go golang groovy haskell html java
  javascript js jscript matlab objc pascal perl php plain powershell ps py python rails rb ruby scala shell sql swift
  text vb vbnet xhtml xml xslt yaml`.split(/\s+/);

const OPENING = new RegExp(
  `(<p>|<pre[^<>]{0,200}>)?(?<!\\[)\\[(${[...GENERAL, ...LANGUAGES].join('|')})(\\s[^\\][]{0,500})?\\]`,
  'gi',
);

function codeHtml(written: string, isInParagraph: boolean): string {
  const lines = isInParagraph
    ? written.replace(/<br\s*\/?>\n?/gi, '\n').replace(/<\/p>\s*(<!--[^<>]*-->\s*){0,2}<p>/gi, '\n\n')
    : written;
  // The plugins store code either as it was typed or with entities, and only the first kind can hold a "<".
  const code = lines.includes('<') ? lines : decodeHTMLStrict(lines);
  return escapeText(code.replace(/^[ \t]*\n/, '').trimEnd());
}

function renderCodeShortcodes(stored: string): string {
  if (!stored.includes('[/')) return stored;
  const openings = new RegExp(OPENING);
  const neverClosed = new Set<string>();
  let done = '';
  let copied = 0;
  for (let found; (found = openings.exec(stored));) {
    const [, wrapper = '', name = '', attributes = ''] = found;
    // One in a code span is being written about.
    if (stored.endsWith('<code>', found.index) || neverClosed.has(name)) continue;
    const closing = stored.indexOf(`[/${name}]`, openings.lastIndex);
    if (closing < 0) {
      neverClosed.add(name);
      continue;
    }
    const named = /\blang(?:uage)?\s*=\s*(?:["'”]|&\w+;)?([\w#+-]+)/i.exec(attributes)?.[1];
    const language = (named ?? (GENERAL.includes(name.toLowerCase()) ? '' : name)).toLowerCase();
    const html = codeHtml(stored.slice(openings.lastIndex, closing), wrapper === '<p>');
    const code = `<code${language && ` class="language-${language}"`}>${html}</code>`;

    const end = closing + `[/${name}]`.length;
    const wrapperEnd = wrapper && (wrapper === '<p>' ? '</p>' : '</pre>');
    const isWrapped = stored.startsWith(wrapperEnd, end);
    done += stored.slice(copied, found.index) + (isWrapped ? '' : wrapper);
    done += name === 'cci' ? code : `<pre>${code}</pre>`;
    copied = openings.lastIndex = end + (isWrapped ? wrapperEnd.length : 0);
  }
  return done + stored.slice(copied);
}

const PRE = /<pre\s([^<>]{0,500})>([^]*?)(<\/pre>|$)/gi;
/** How WP-Syntax, SyntaxHighlighter and Crayon name the language of a `<pre>`. */
const PRE_LANGUAGE = /(?:^|[\s"';])(?:lang\s*=\s*["']?|brush\s*:\s*|lang:)([\w#+-]+)/i;
/** What an editor or another highlighter has made HTML of already. */
const IS_MARKUP = /^\s*<code[\s>]|<br\s*\/?>|<\/(span|a|b|i|em|strong)>/i;

/** The plugins show what such an element holds as it was typed, so `<vector>` in it is no tag. */
function renderCodeElements(stored: string): string {
  return stored.replace(PRE, (whole, attributes: string, inner: string, end: string) => {
    const language = PRE_LANGUAGE.exec(attributes)?.[1]?.toLowerCase();
    if (!language || !end) return whole;
    const mayHoldTags = /^(x?html\w*|xml|php)$/.test(language) && !attributes.includes('escaped');
    if (IS_MARKUP.test(inner) && (!mayHoldTags || /&lt;|^\s*<code/.test(inner))) return whole;
    return `<pre><code class="language-${language}">${codeHtml(inner, false)}</code></pre>`;
  });
}

/** Turns what highlighters showed as code into code blocks. It comes first, since that is not HTML. */
export const renderCode = (stored: string) => renderCodeElements(renderCodeShortcodes(stored));
