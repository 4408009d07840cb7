// The grammars are large, so the site and the editor both import this only when they meet code.
import clojure from 'highlight.js/lib/languages/clojure';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import haskell from 'highlight.js/lib/languages/haskell';
import http from 'highlight.js/lib/languages/http';
import julia from 'highlight.js/lib/languages/julia';
import latex from 'highlight.js/lib/languages/latex';
import nginx from 'highlight.js/lib/languages/nginx';
import powershell from 'highlight.js/lib/languages/powershell';
import scala from 'highlight.js/lib/languages/scala';
import { common, createLowlight } from 'lowlight';

const lowlight = createLowlight(common);
lowlight.register({
  clojure,
  dart,
  dockerfile,
  elixir,
  haskell,
  http,
  julia,
  latex,
  nginx,
  powershell,
  scala,
});

export const LANGUAGES = [...lowlight.listLanguages(), 'html', 'toml'].sort();

/** Each has a colour, under the class `code-<kind>`. */
const SCOPES_BY_KIND = {
  keyword: 'keyword doctag template-tag name selector-tag deletion',
  string: 'string regexp code link addition',
  constant: 'number literal attr attribute symbol bullet meta variable template-variable selector-attr',
  title: 'title section type built_in selector-id selector-class selector-pseudo',
  comment: 'comment quote',
  plain: 'subst',
};

const KINDS = new Map(
  Object.entries(SCOPES_BY_KIND).flatMap(([kind, scopes]) =>
    scopes.split(' ').map((scope) => [`hljs-${scope}`, kind]),
  ),
);

/** Some grammars take time that grows with the square of a line's length, or of the code's. */
const LONGEST_CODE = 20_000;
const LONGEST_LINE = 1000;

export interface Token {
  from: number;
  to: number;
  kind: string;
}

type Part = ReturnType<typeof lowlight.highlight>['children'][number];

/** The coloured parts of `code`, in order. There are none in an unknown language, or past the limits. */
export function highlight(code: string, language: string): Token[] {
  if (code.length > LONGEST_CODE || !lowlight.registered(language)) return [];
  if (code.split('\n').some((line) => line.length > LONGEST_LINE)) return [];
  const tokens: Token[] = [];
  let position = 0;
  function visit(part: Part, kind: string) {
    if (part.type === 'element') {
      const [scope = ''] = part.properties.className as string[];
      for (const child of part.children) visit(child, KINDS.get(scope) ?? kind);
    } else if (part.type === 'text') {
      if (kind !== 'plain') tokens.push({ from: position, to: position + part.value.length, kind });
      position += part.value.length;
    }
  }
  for (const part of lowlight.highlight(language, code).children) visit(part, 'plain');
  return tokens;
}
