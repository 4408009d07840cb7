import { RubricError } from './errors';

export type Expression =
  | { type: 'tag'; name: string }
  | { type: 'not'; operand: Expression }
  | { type: 'and' | 'or'; operands: Expression[] };

export interface Token {
  type: 'tag' | 'and' | 'or' | 'not' | '(' | ')' | 'unclosed';
  /** For a tag, its name without quotes and escapes. */
  text: string;
  from: number;
  to: number;
}

const EXPRESSION_LIMITS = { length: 4000, tags: 100, depth: 32 };

/** A mistake in an expression, with the characters to mark. */
export class ExpressionError extends RubricError {
  constructor(
    problem: string,
    readonly from: number,
    readonly to: number,
  ) {
    super('bad-input', `At position ${from + 1}: ${problem}`);
  }
}

// Word processors turn straight quotes into curly ones, so both kinds quote.
const TOKEN = /["“](?<quoted>(?:[^"”\\]|\\.?)*)(?<closed>["”])?|[()]|[^\s()"“]+/gs;
const SYNTAX = /^(?:and|or|not|[()])$/i;

/** Never fails, so that an unfinished expression can be highlighted. */
export function tokenize(source: string): Token[] {
  return [...source.matchAll(TOKEN)].map(({ 0: text, index: from, groups: { quoted, closed } = {} }) => {
    const to = from + text.length;
    if (quoted !== undefined)
      return { type: closed ? 'tag' : 'unclosed', text: quoted.replace(/\\(.)/gs, '$1'), from, to };
    return { type: SYNTAX.test(text) ? (text.toLowerCase() as Token['type']) : 'tag', text, from, to };
  });
}

/** How a tag is written in an expression. */
export const quoteTag = (name: string) =>
  /[\s()"“]/.test(name) || SYNTAX.test(name) ? `"${name.replace(/["”\\]/g, '\\$&')}"` : name;

/** NOT binds tightest, then AND, then OR. A blank expression is `undefined`, and matches everything. */
export function parseExpression(source: string, limits = EXPRESSION_LIMITS): Expression | undefined {
  if (source.length > limits.length) {
    throw new ExpressionError(
      `an expression has at most ${limits.length} characters.`,
      limits.length,
      source.length,
    );
  }
  const tokens = tokenize(source);
  let position = 0;
  let tags = 0;

  function fail(problem: string): never {
    const { from, to } = tokens[position] ?? { from: source.length, to: source.length };
    throw new ExpressionError(problem, from, to);
  }
  function expected(what: string): never {
    const found = tokens[position];
    if (found?.type === 'unclosed') fail('this quotation mark is never closed.');
    const hint = found?.type === 'tag' ? ' Put a tag of several words in quotes.' : '';
    return fail(`expected ${what}, but ${found ? `found "${found.text}"` : 'the expression ends'}.${hint}`);
  }
  const accept = (type: Token['type']) => (tokens[position]?.type === type ? tokens[position++] : undefined);

  function chain(type: 'and' | 'or', operand: () => Expression): Expression {
    const first = operand();
    const operands = [first];
    while (accept(type)) operands.push(operand());
    return operands.length === 1 ? first : { type, operands };
  }
  const alternatives = (depth: number) => chain('or', () => chain('and', () => single(depth)));

  function single(depth: number): Expression {
    if (depth > limits.depth) fail(`an expression nests at most ${limits.depth} deep.`);
    if (accept('not')) return { type: 'not', operand: single(depth + 1) };
    if (accept('(')) {
      const inner = alternatives(depth + 1);
      return accept(')') ? inner : expected('AND, OR or ")"');
    }
    if (++tags > limits.tags) fail(`an expression names at most ${limits.tags} tags.`);
    return { type: 'tag', name: (accept('tag') ?? expected('a tag, NOT or "("')).text };
  }

  if (tokens.length === 0) return undefined;
  const expression = alternatives(0);
  return position === tokens.length ? expression : expected('AND or OR');
}

export function tagsIn(expression: Expression | undefined): string[] {
  if (!expression) return [];
  if (expression.type === 'tag') return [expression.name];
  return expression.type === 'not' ? tagsIn(expression.operand) : expression.operands.flatMap(tagsIn);
}

export function matches(expression: Expression, has: (tag: string) => boolean): boolean {
  switch (expression.type) {
    case 'tag':
      return has(expression.name);
    case 'not':
      return !matches(expression.operand, has);
    case 'and':
      return expression.operands.every((operand) => matches(operand, has));
    case 'or':
      return expression.operands.some((operand) => matches(operand, has));
  }
}

/** The same expression with each tag replaced by an expression. */
export function replaceTags(expression: Expression, replace: (tag: string) => Expression): Expression {
  if (expression.type === 'tag') return replace(expression.name);
  if (expression.type === 'not') return { type: 'not', operand: replaceTags(expression.operand, replace) };
  return {
    type: expression.type,
    operands: expression.operands.map((operand) => replaceTags(operand, replace)),
  };
}
