import yaml from 'js-yaml';

const MOST_VALUES = 1_000_000;
const DEEPEST = 64;

/** A tag, such as Ruby's `!binary`, changes nothing and runs nothing. */
const anyTag = (['scalar', 'sequence', 'mapping'] as const).map(
  (kind) => new yaml.Type('', { kind, multi: true }),
);
const mergeKey = new yaml.Type('tag:yaml.org,2002:merge', {
  kind: 'scalar',
  resolve: (text) => text === '<<',
});
const schema = yaml.FAILSAFE_SCHEMA.extend({ implicit: [mergeKey], explicit: anyTag });

/** Every single value stays text, so that a title `1.10` or a tag `no` is what it says. A repeated name has its last value. */
export function parseYaml(text: string): unknown {
  let values = 0;
  // An alias shares what it names, so a few lines can stand for billions of values, or hold themselves.
  function expanded(value: unknown, depth: number): unknown {
    if (++values > MOST_VALUES)
      throw new Error(`it stands for more than ${MOST_VALUES.toLocaleString()} values`);
    if (depth > DEEPEST) throw new Error(`it nests more than ${DEEPEST} deep`);
    if (typeof value !== 'object' || value === null) return value ?? '';
    if (Array.isArray(value)) return value.map((item) => expanded(item, depth + 1));
    return Object.fromEntries(Object.entries(value).map(([name, held]) => [name, expanded(held, depth + 1)]));
  }
  try {
    return expanded(yaml.load(text, { schema, json: true }), 0);
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    const { reason, mark } = error as { reason: string; mark?: { line: number } };
    throw new Error(mark ? `${reason} at line ${mark.line + 1}` : reason, { cause: error });
  }
}
