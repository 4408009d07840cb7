import { escapeText, escapeUTF8 } from 'entities';
import { figure } from '../local-images';
import type { Site } from './site';

export interface TemplateContext {
  generator: Site['generator'];
  /** The address of another page of the site, by its file's name. */
  linkTo: (reference: string) => string | undefined;
  /** Told the name of each piece of code that stays as text. */
  unrendered: (name: string) => void;
}

/** A fence, a code span, a Hugo shortcode, a Liquid tag or output, or a kramdown attribute list. */
const MARK =
  /^ {0,3}(?<fence>`{3,}(?=[^`\n]*$)|~{3,})|(?<span>`[^`\n]+`)|\{\{[<%][^{]{1,2000}?[>%]\}\}|\{%[^{]{1,2000}?%\}|\{\{[^{]{1,2000}?\}\}|\{:[^{}\n]{1,200}\}/gm;
const RAW = /\{%-?\s*(end)?raw\s*-?%\}/g;
const ESCAPED_SHORTCODE = /(?<=\{\{[<%])\/\*|\*\/(?=[>%]\}\})/g;

const EMBEDS = new Map<string, (words: string[]) => string>([
  ['youtube', ([id = '']) => `https://www.youtube.com/watch?v=${id}`],
  ['vimeo', ([id = '']) => `https://vimeo.com/${id}`],
  ['gist', (words) => `https://gist.github.com/${words.slice(0, 2).join('/')}`],
]);

/** Both generators go through code samples too, where writers therefore shield what only looks like a template. */
const unshield = (code: string, { generator }: TemplateContext) =>
  (generator === 'hugo' ? code : code.replace(/^\{%-?\s*(end)?raw\s*-?%\}\n/gm, '').replace(RAW, '')).replace(
    ESCAPED_SHORTCODE,
    '',
  );

function parseTag(tag: string) {
  const [, name = '', rest = ''] = /^\{[{%][<%-]?\s*(\/?[^\s>%}]*)(.*?)[->%]?[%}]\}$/s.exec(tag) ?? [];
  const named = new Map<string, string>();
  const words = [...rest.matchAll(/(?:(\w+)=)?(?:"([^"]*)"|'([^']*)'|(\S+))/g)].map(([, key, ...values]) => {
    if (key) named.set(key, values.join(''));
    return values.join('');
  });
  return { name, words, named };
}

/** What a tag that stands alone comes to, if it is known. */
function renderTag(tag: string, context: TemplateContext): string | undefined {
  const { name, words, named } = parseTag(tag);
  if (/^\{\{-?\s*site\.(url|baseurl)\s*-?\}\}$/.test(tag)) return '';
  const address =
    /^\{\{-?\s*(["'])([^"']*)\1\s*\|\s*((rel|absol)[a-z]+_url|prepend:\s*site\.baseurl)\s*-?\}\}$/.exec(tag);
  if (address) return address[2]?.replace(/^\/?/, '/');
  if (/^(ref|relref|post_url|link)$/.test(name)) return context.linkTo(named.get('path') ?? words[0] ?? '');
  if (name === 'figure' && named.has('src')) {
    const caption = ['title', 'caption', 'attr'].flatMap((part) => named.get(part) ?? []).join(' ');
    return figure(named.get('src') ?? '', named.get('alt'), escapeText(caption));
  }
  const link = words.length > 0 && EMBEDS.get(name)?.(named.has('id') ? [named.get('id') ?? ''] : words);
  if (!link) return undefined;
  context.unrendered(`The ${name} embed needs a script or a frame, so it is a link.`);
  return `<a href="${escapeUTF8(link)}">${escapeText(link)}</a>`;
}

function codeBlock(code: string, language = ''): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n${fence}${language}\n${code.replace(/^[ \t]*\n/, '').trimEnd()}\n${fence}\n`;
}

/** Turns the template code that has a plain meaning into Markdown or HTML. The rest stays visible, and is reported. */
export function expandTemplates(text: string, context: TemplateContext): string {
  const marks = new RegExp(MARK);
  const neverClosed = new Set<string>();
  let [done, copied] = ['', 0];

  /** The text up to a closing mark, which is then passed too. */
  function takeUntil(closing: string): { inside: string; end: string } | undefined {
    const pattern = Object.assign(new RegExp(closing, 'gm'), { lastIndex: marks.lastIndex });
    const found = neverClosed.has(closing) ? null : pattern.exec(text);
    if (!found) return void neverClosed.add(closing);
    const inside = text.slice(marks.lastIndex, found.index);
    marks.lastIndex = pattern.lastIndex;
    return { inside, end: found[0] };
  }

  function expand({ 0: mark, groups }: RegExpExecArray): string {
    if (groups?.span) return unshield(mark, context);
    if (groups?.fence) {
      const block = takeUntil(`^ {0,3}${groups.fence.charAt(0)}{${groups.fence.length},}[ \\t]*$|(?![^])`);
      return unshield(mark + (block?.inside ?? '') + (block?.end ?? ''), context);
    }
    const isShortcode = /^\{\{[<%]/.test(mark);
    if (!isShortcode && context.generator === 'hugo') return mark;
    if (/^\{\{.\/\*/.test(mark)) return escapeText(unshield(mark, context));

    const { name, words } = parseTag(mark);
    const closing = isShortcode ? `\\{\\{[<%]\\s*/${name}\\s*[>%]\\}\\}` : `\\{%-?\\s*end${name}\\s*-?%\\}`;
    const block = /^(raw|comment|highlight)$/.test(name) && takeUntil(closing);
    if (block && name === 'highlight') return codeBlock(unshield(block.inside, context), words[0]);
    if (block) return name === 'raw' ? block.inside : '';

    const rendered = renderTag(mark, context);
    if (rendered !== undefined) return rendered;
    if (mark.startsWith('{:')) context.unrendered("kramdown's {: …} cannot be rendered, and stays as text.");
    else if (!/^(\/|end)/.test(name))
      context.unrendered(`The template code "${name.slice(0, 40)}" cannot be rendered, and stays as text.`);
    return escapeText(mark);
  }

  for (let found; (found = marks.exec(text));) {
    done += text.slice(copied, found.index) + expand(found);
    copied = marks.lastIndex;
  }
  return done + text.slice(copied);
}
