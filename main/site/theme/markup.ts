/** HTML or XML that is safe to send. Everything else that goes into a template is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

/** Control characters that XML cannot hold in any form. */
const UNWRITABLE = /[\uFFFE\uFFFF]|[^\P{Cc}\t\n\r]/gu;

/** One pass for each character, because `replace` with a function holds every match in memory at once. */
const escape = (text: string) =>
  text
    .replace(UNWRITABLE, '')
    .replace(/&/g, '&amp;')
    .replace(/</g, '&lt;')
    .replace(/>/g, '&gt;')
    .replace(/"/g, '&quot;')
    .replace(/'/g, '&#39;');

/** Most text has none of these, and is used as it is. */
const NEEDS_ESCAPING = /[&<>"'\p{Cc}\uFFFE\uFFFF]/u;

function render(part: Part): string {
  if (part === false || part === undefined) return '';
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(render).join('');
  const text = String(part);
  return NEEDS_ESCAPING.test(text) ? escape(text) : text;
}

export const markup = (literals: TemplateStringsArray, ...parts: Part[]) =>
  new Markup(literals.reduce((text, literal, at) => text + render(parts[at - 1]) + literal));
