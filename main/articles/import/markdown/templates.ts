import { expandShortcodes } from './hugo-shortcodes';
import { renderLiquid } from './liquid';
import type { TemplateContext } from './template-parts';

/** A fenced block, to the end of the text if it is never closed, or a code span. */
const CODE = /^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:^ {0,3}\1[`~]*[ \t]*$|(?![^]))|`[^`\n]+`/gm;
const JEKYLLS_LIQUID = /\{%|\{\{-?\s*(site|page)\.|_url\s*-?\}\}/;
const KRAMDOWN_COMMENT = /\{::comment\}[^]*?(\{:\/(comment)?\}|$)/g;

/** Writers shield what only looks like a template, since both generators go through code samples too. */
const unshield = (code: string) =>
  code
    .replace(/^\{%-?\s*(end)?raw\s*-?%\}\n|\{%-?\s*(end)?raw\s*-?%\}/gm, '')
    .replace(/(?<=\{\{[<%])\/\*|\*\/(?=[>%]\}\})/g, '');

/** Changes the text around the code samples. */
function outsideCode(
  text: string,
  change: (prose: string) => string,
  changeCode = (code: string) => code,
): string {
  const samples: string[] = [];
  const prose = text.replace(CODE, (code) => `\ufdd0${samples.push(code) - 1}\ufdd1`);
  return change(prose).replace(/\ufdd0(\d+)\ufdd1/g, (_, index: string) =>
    changeCode(samples[Number(index)] ?? ''),
  );
}

const withoutComments = (text: string) =>
  text.includes('{::')
    ? outsideCode(text, (prose) =>
        prose
          .replace(KRAMDOWN_COMMENT, '')
          .replace(/\{::(options[^{}]*|nomarkdown)\}|\{:\/(nomarkdown)?\}/g, ''),
      )
    : text;

/** Turns a page's template code into Markdown or HTML. */
export function expandTemplates(text: string, context: TemplateContext): string {
  if (context.site.generator === 'hugo') return expandShortcodes(text, context);
  if (context.site.generator === 'jekyll') return withoutComments(renderLiquid(text, context));
  if (!/\{[{%]/.test(text)) return withoutComments(text);
  // A file outside any site may have been written for either generator, or for none.
  const expand = (prose: string) => {
    const rest = expandShortcodes(prose, context);
    return JEKYLLS_LIQUID.test(rest) ? renderLiquid(rest, context) : rest;
  };
  return withoutComments(outsideCode(text, expand, unshield));
}
