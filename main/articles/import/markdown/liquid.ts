import path from 'node:path/posix';
import { escapeText } from 'entities';
import { Drop, Liquid, LiquidError, Tag, type Context, type Emitter } from 'liquidjs';
import { ARTICLE_LIMITS } from '../../../../common/article';
import { isRemote } from '../file-addresses';
import { firstText, type Settings } from '../front-matter';
import { refuse } from '../item-faults';
import { parseArguments } from '../shortcode-arguments';
import { renderMarkdown } from './render';
import { timeZoneOf } from './site';
import { codeBlock, embedLink, link, SHOWS_ITS_TEXT, standIn, type TemplateContext } from './template-parts';

const MOST_TAGS = 20_000;
const LIMITS = { renderLimit: 5000, memoryLimit: 5 * ARTICLE_LIMITS.bodyBytes };
/** The words that only stand within Liquid's own tags. */
const INNER_WORDS = /^(else|elsif|when|end(if|unless|case|for|tablerow|capture|comment|raw))$/;
const CODE_OPTION = /^(lang|start|mark|linenos):/;
const SITE_LISTS =
  /\{[{%][^{}]*\b(site\.(data|posts|pages|tags|categories|related_posts|static_files|collections)|paginator)\b/;

/** Front matter is read as text. Liquid must see `false` as false, or it would show what a condition hides. */
function typed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(typed);
  if (typeof value === 'object' && value !== null && !(value instanceof Date)) {
    const entries = value instanceof Map ? [...(value as Settings)] : Object.entries(value);
    return Object.fromEntries(entries.map(([name, held]) => [name, typed(held)]));
  }
  if (typeof value !== 'string') return value;
  if (/^(|~|null)$/.test(value)) return null;
  if (/^(true|yes|on|false|no|off)$/i.test(value)) return /^(true|yes|on)$/i.test(value);
  return String(Number(value)) === value ? Number(value) : value;
}

/** `page` or `site`, whose settings' names are kept in lower case. */
class Variables extends Drop {
  readonly #valueOf: (name: string) => unknown;
  constructor(settings: Settings, computed: Record<string, unknown>) {
    super();
    this.#valueOf = (name) =>
      Object.hasOwn(computed, name) ? computed[name] : typed(settings.get(name.toLowerCase()));
  }
  override liquidMethodMissing(name: string | number) {
    return this.#valueOf(String(name));
  }
}

function variablesOf({ site, page }: TemplateContext) {
  const base = firstText(site.config, 'baseurl');
  return {
    jekyll: { environment: 'production' },
    site: new Variables(site.config, { time: page.date && new Date(page.date.time * 1000) }),
    page: new Variables(page.matter, {
      tags: page.tags,
      path: page.file,
      slug: page.slug,
      date: page.date && new Date(page.date.time * 1000),
      title: firstText(page.matter, 'title') || page.name,
      url: page.address?.slice(base.replace(/\/$/, '').length),
    }),
  };
}

/** An engine with Jekyll's tags and filters. It has no templates but the one that it is given, and so reads no file. */
function engineFor(context: TemplateContext, tagNames: Set<string>): Liquid {
  const { site, linkTo, note, holdBack } = context;
  const engine = new Liquid({
    ...LIMITS,
    templates: {},
    jekyllWhere: true,
    locale: 'en',
    timezoneOffset: timeZoneOf(site.config) ?? 0,
  });
  const onSite = (address: unknown) => {
    const text = typeof address === 'string' ? address : '';
    return isRemote(text) ? text : path.join('/', firstText(site.config, 'baseurl'), text);
  };
  engine.registerFilter('relative_url', onSite);
  engine.registerFilter('absolute_url', onSite);
  engine.registerFilter('markdownify', (text: unknown) =>
    renderMarkdown(typeof text === 'string' ? text : ''),
  );

  function addTag(name: string, render: (written: string, scope: Context) => string) {
    engine.registerTag(
      name,
      class extends Tag {
        render(scope: Context, emitter: Emitter) {
          const { args } = this.token;
          emitter.write(
            render(args.includes('{{') ? String(engine.parseAndRenderSync(args, scope)) : args, scope),
          );
        }
      },
    );
  }
  const argumentsOf = (written: string, scope: Context) =>
    parseArguments(written, (variable) =>
      firstText(new Map([['value', engine.evalValueSync(variable, scope)]]), 'value'),
    );

  for (const name of tagNames) {
    if (Object.hasOwn(engine.tags, name) || INNER_WORDS.test(name)) continue;
    addTag(name, (written) => {
      if (name.startsWith('end')) return '';
      const given = parseArguments(written);
      const embed = embedLink(name, given, context);
      if (embed) return embed;
      if (tagNames.has(`end${name}`) && !SHOWS_ITS_TEXT.test(name) && name !== 'details')
        holdBack(`Its tag "${name}" is not known to show its text to everyone`);
      else note(`The tag "${name}" is a plugin's. Only its text, pictures and links were kept.`);
      return standIn(given);
    });
  }
  for (const name of ['include', 'include_cached', 'include_relative', 'render', 'layout']) {
    addTag(name, (written, scope) => {
      const given = argumentsOf(written, scope);
      const file = given.positional.shift() ?? '';
      const service = /youtube|vimeo/i.exec(file)?.[0].toLowerCase() ?? given.named.get('provider');
      const embed = service && embedLink(service, given, context);
      if (embed) return embed;
      note(
        `The include "${file.slice(0, 80)}" is the site's own. Only the text, pictures and links given to it were kept.`,
      );
      return standIn(given);
    });
  }
  for (const name of ['link', 'post_url'])
    addTag(name, (written) => linkTo(written.trim()) ?? encodeURI(onSite(written.trim()).toWellFormed()));
  // The code between the two is Liquid too, so it is only marked here.
  addTag('highlight', (written) => `\0${written.trim().split(/\s/)[0] ?? ''}\0`);
  addTag('endhighlight', () => '\0');
  // Octopress's, as in {% codeblock The title lang:js https://example.com/source %}.
  addTag('codeblock', (written) => {
    const words = written.split(/\s+/).filter(Boolean);
    const stated = words.find((word) => word.startsWith('lang:'));
    const address = words.find((word) => /^https?:/.test(word));
    const title = words.filter((word) => word !== address && !CODE_OPTION.test(word)).join(' ');
    const language = stated?.slice('lang:'.length) ?? /\.(\w+)$/.exec(title)?.[1] ?? '';
    const caption = address ? link(address, escapeText(title || address)) : escapeText(title);
    return `${caption && `\n<p>${caption}</p>\n`}\0${language}\0`;
  });
  addTag('endcodeblock', () => '\0');
  return engine;
}

/** Renders Liquid as Jekyll does, before the Markdown and through code samples too. */
export function renderLiquid(text: string, context: TemplateContext): string {
  if (!/\{[{%]/.test(text) || firstText(context.page.matter, 'render_with_liquid') === 'false') return text;
  if (text.split(/\{[{%]/, MOST_TAGS + 2).length > MOST_TAGS + 1)
    refuse(`It has more than ${MOST_TAGS.toLocaleString()} Liquid tags.`);
  const tagNames = new Set([...text.matchAll(/\{%-?\s*([a-z][\w-]{0,80})/gi)].map(([, name = '']) => name));
  if (SITE_LISTS.test(text))
    context.note("It shows a list from the site's data or posts, which was left out.");

  let rendered: string;
  try {
    rendered = String(
      engineFor(context, tagNames).parseAndRenderSync(text.replaceAll('\0', ''), variablesOf(context)),
    );
  } catch (error) {
    // Unrendered, its comments and conditions hide nothing.
    const problem = error instanceof LiquidError ? (error.originalError ?? error) : (error as Error);
    context.holdBack(`Its Liquid cannot be rendered (${problem.message.slice(0, 100)})`);
    return text;
  }
  if (rendered.length > ARTICLE_LIMITS.bodyBytes)
    refuse('Its Liquid makes more text than an article may have.');
  return rendered.replace(/\0([^\0]*)\0([^\0]*)\0?/g, (_, language: string, code: string) =>
    codeBlock(code, language, context),
  );
}
