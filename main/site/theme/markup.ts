/** HTML or XML that is safe to send. Everything else that goes into a template is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

const ESCAPES: Partial<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** Also drops the control characters that XML cannot hold in any form. */
const escape = (text: string) =>
  text.replace(/[&<>"'\uFFFE\uFFFF]|[^\P{Cc}\t\n\r]/gu, (found) => ESCAPES[found] ?? '');

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(render).join('');
  return part === false || part === undefined ? '' : escape(String(part));
}

export const markup = (literals: TemplateStringsArray, ...parts: Part[]) =>
  new Markup(literals.reduce((text, literal, at) => text + render(parts[at - 1]) + literal));
