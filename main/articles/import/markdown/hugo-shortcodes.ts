import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { escapeText } from 'entities';
import { pictureHtml } from '../../../../common/blocks/stored-html';
import { readInside } from '../files';
import { firstText, listOf, textOf, toSettings } from '../front-matter';
import { refuse } from '../item-faults';
import { parseArguments, type Arguments } from '../shortcode-arguments';
import { renderInline } from './render';
import { present, type SiteFolder } from './site';
import { codeBlock, embedLink, link, SHOWS_ITS_TEXT, standIn, type TemplateContext } from './template-parts';

const SHORTCODE = /\{\{([<%])((?:(?!\{\{[<%])[^]){1,20000}?)([>%])\}\}/g;
const MOST_SHORTCODES = 20_000;
const DEEPEST = 32;

type Render = (given: Arguments, inner: string, context: TemplateContext) => string;

const reference: Render = ({ named, positional }, _inner, { linkTo, note }) => {
  const wanted = named.get('path') ?? positional[0] ?? '';
  const address = linkTo(wanted);
  if (!address) note('It links to a page that is not in the imported folder.');
  return address ?? encodeURI(wanted.toWellFormed());
};

const BUILT_IN = new Map<string, Render>(
  Object.entries({
    ref: reference,
    relref: reference,
    comment: () => '',
    highlight: ({ positional, named }, inner, context) =>
      codeBlock(inner, positional[0] ?? named.get('lang') ?? '', context),
    figure({ named, positional }) {
      const credit = renderInline(named.get('attr') ?? '');
      const creditAddress = named.get('attrlink');
      const caption = [
        escapeText(named.get('title') ?? ''),
        renderInline(named.get('caption') ?? ''),
        creditAddress ? link(creditAddress, credit) : credit,
      ];
      const html = pictureHtml({
        src: named.get('src') ?? positional[0] ?? '',
        alt: named.get('alt'),
        captionHtml: caption.filter(Boolean).join(' '),
      });
      const address = named.get('link');
      // Markdown right after a block of HTML would not be rendered.
      return `${address ? html.replace(/<img [^>]*>/, (image) => link(address, image)) : html}\n`;
    },
    details({ named, positional }, inner) {
      const summary = renderInline(named.get('summary') ?? named.get('title') ?? positional[0] ?? 'Details');
      return `<details${named.get('open') === 'true' ? ' open' : ''}><summary>${summary}</summary>\n\n${inner}\n\n</details>\n`;
    },
    param({ positional: [name = ''] }, _inner, { page, site }) {
      const valueIn = (table: unknown) =>
        name.split('.').reduce((held, key) => toSettings(held).get(key.toLowerCase()), table);
      return escapeText(textOf(valueIn(page.matter) ?? valueIn(site.config.get('params'))));
    },
    qr({ named }, inner, { note }) {
      note('A QR code stands as its text.');
      return escapeText(named.get('text') ?? inner.trim());
    },
  } satisfies Record<string, Render>),
);

/** The template of a shortcode in the site or in its themes, if it is there. */
function templateOf({ root, config }: SiteFolder, name: string): string | undefined {
  const themes = firstText(config, 'themesdir') || 'themes';
  const named = listOf(config.get('theme'));
  const installed =
    named.length === 0 && existsSync(path.join(root, themes)) ? readdirSync(path.join(root, themes)) : named;
  const places = ['.', ...installed.map((theme) => `${themes}/${theme}`)].flatMap((folder) =>
    ['_shortcodes', 'shortcodes'].flatMap((kind) =>
      ['html', 'md'].map((type) => `${folder}/layouts/${kind}/${name}.${type}`),
    ),
  );
  const file = present(
    root,
    places.filter((place) => !place.includes('..')),
  );
  return file && readInside(root, path.join(root, file), 1e6).toString();
}

/** Whether a shortcode showed the text that it encloses, as far as its template or else its name tells. */
function innerTextShown(site: SiteFolder, name: string): 'always' | 'never' | 'unknown' {
  if (name.endsWith('.inline')) return 'never';
  const template = templateOf(site, name)?.replace(/\{\{-?\s*\/\*[^]*?\*\/\s*-?\}\}/g, '');
  if (template === undefined) return SHOWS_ITS_TEXT.test(name) ? 'always' : 'unknown';
  const actions = [...template.matchAll(/\{\{-?\s*([^{}]*)\}\}/g)].map(([, action = '']) => action);
  const uses = actions.filter((action) => action.includes('.Inner') && !/^(else )?if\b/.test(action));
  if (uses.length === 0) return 'never';
  const isGuarded =
    /IsServer|IsProduction|IsDevelopment|Environment|BuildDrafts|getenv|\.Draft|crypt|password|<!--[^>]*\.Inner/i.test(
      template,
    );
  const isPrinted = uses.some((action) => {
    const variable = /^(\$\w+)\s*:?=/.exec(action)?.[1];
    return !variable || actions.some((other) => other !== action && other.includes(variable));
  });
  const isConditional = actions.some((action) => /^if\b.*\b[sS]ite\./.test(action));
  if (isPrinted && !isGuarded && (!isConditional || SHOWS_ITS_TEXT.test(name))) return 'always';
  return isPrinted ? 'unknown' : 'never';
}

interface Call {
  name: string;
  given: Arguments;
}

function render({ name, given }: Call, inner: string, context: TemplateContext): string {
  const known = BUILT_IN.get(name)?.(given, inner, context) ?? embedLink(name, given, context);
  if (known !== undefined) return known;
  const shown = inner.trim() ? innerTextShown(context.site, name) : 'always';
  if (shown === 'never') {
    context.note(`The shortcode "${name}" does not show the text that it encloses, so that was left out.`);
    return '';
  }
  if (shown === 'unknown')
    context.holdBack(`Its shortcode "${name}" is not known to show its text to everyone`);
  else
    context.note(`The shortcode "${name}" is the site's own. Only its text, pictures and links were kept.`);
  if (/^(code|codeblock|mermaid)$/.test(name) && inner.includes('\n') && !inner.includes('```'))
    return codeBlock(inner, given.named.get('language') ?? given.named.get('lang') ?? '', context);
  return standIn(given, inner);
}

/** Turns shortcodes into Markdown or HTML. Like Hugo, it goes through code samples too. */
export function expandShortcodes(text: string, context: TemplateContext): string {
  /** Text that is done, and calls that may yet turn out to enclose what follows them. */
  const pieces: { text?: string; call?: Call; depth: number }[] = [];
  const openAt = new Map<string, number[]>();
  const joined = (some: typeof pieces) =>
    some.map((piece) => (piece.call ? render(piece.call, '', context) : piece.text)).join('');
  let copied = 0;
  let count = 0;

  for (const { 0: whole, 1: opening = '', 2: inside = '', 3: closing = '', index } of text.matchAll(
    SHORTCODE,
  )) {
    if (++count > MOST_SHORTCODES) refuse(`It has more than ${MOST_SHORTCODES.toLocaleString()} shortcodes.`);
    pieces.push({ text: text.slice(copied, index), depth: 0 });
    copied = index + whole.length;
    const [, slash, name = '', rest = ''] = /^\s*(\/?)\s*([\w./-]{0,80}\w)(.*)$/s.exec(inside) ?? [];
    if (!name) {
      const shielded = inside.replace(/^(\s*)\/\*(.*)\*\/(\s*)$/s, '$1$2$3');
      pieces.push({ text: `{{${opening}${shielded}${closing}}}`, depth: 0 });
    } else if (slash) {
      const start = openAt.get(name)?.pop();
      if (start === undefined) continue;
      const [opened, ...enclosed] = pieces.splice(start);
      for (const { call } of enclosed) if (call) openAt.get(call.name)?.pop();
      const depth = 1 + enclosed.reduce((most, piece) => Math.max(most, piece.depth), 0);
      if (depth > DEEPEST) refuse(`Its shortcodes nest more than ${DEEPEST} deep.`);
      pieces.push({ text: render(opened?.call as Call, joined(enclosed), context), depth });
    } else if (/(^|[\s"])\/\s*$/.test(rest.slice(-100))) {
      pieces.push({
        text: render({ name, given: parseArguments(rest.trimEnd().slice(0, -1)) }, '', context),
        depth: 0,
      });
    } else {
      const starts = openAt.get(name) ?? [];
      openAt.set(name, starts);
      starts.push(pieces.push({ call: { name, given: parseArguments(rest) }, depth: 0 }) - 1);
    }
  }
  return joined(pieces) + text.slice(copied);
}
