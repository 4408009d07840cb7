/** Stands for a segment that takes many values of no one form. */
export const ANY = '<name>';

/** Deeper keys end in this, which bounds the tree's height. */
const REST = '<rest>';
const DEEPEST = 12;
const LONGEST = 200;
const SHORTEST_TOKEN = 16;

const FORMS = {
  uuid: '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}',
  date: '(?:19|20)\\d\\d[-/.][01]\\d(?:[-/.][0-3]\\d(?:T\\d\\d)?)?|20[0-4]\\d(?:0[1-9]|1[0-2])[0-3]\\d',
  ip: '\\d{1,3}(?:\\.\\d{1,3}){3}',
  id: '\\d+',
  hash: '[\\da-f]{16,}',
};
const LABELS = Object.keys(FORMS);
const groups = Object.values(FORMS).map((form) => `(${form})`);
/** A form counts between separators, so `user_7` holds an id and `oauth2` does not. */
const EMBEDDED = new RegExp(`(?<![a-z\\d\\\\])(?:${groups.join('|')})(?![a-z\\d])`, 'gi');

/** Random text changes between digits, capitals and small letters far more often than words do. */
function isToken(segment: string): boolean {
  if (segment.length < SHORTEST_TOKEN || !/^[\w+/=-]+$/.test(segment)) return false;
  const changes = segment.match(/[a-z]\d|\d[a-z]|[A-Z]\d|\d[A-Z]|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
  return changes >= 4;
}

/** Replaces what is variable on its face: numbers, UUIDs, hashes, dates, addresses and random tokens. */
function generalise(segment: string): string {
  if (/^[a-z_-]{0,40}$/.test(segment)) return segment;
  if (/^-?\d{1,7}$/.test(segment)) return '<id>';
  if (segment.length > LONGEST) return '<token>';
  if (/^[^@\s]+@[^@\s]+\.[a-z]+$/i.test(segment)) return '<email>';
  const general = segment
    .replaceAll('<', '\\x3c')
    .replace(EMBEDDED, (_, ...found: unknown[]) => `<${LABELS[found.findIndex(Boolean)] ?? ''}>`);
  return !/<(uuid|hash)>/.test(general) && isToken(segment) ? '<token>' : general;
}

export function segmentsOf(name: string): string[] {
  const segments = name.split(':', DEEPEST + 1).map(generalise);
  if (segments.length > DEEPEST) segments[DEEPEST] = REST;
  return segments;
}

export const isPlaceholder = (segment: string) => /^<\w+>$/.test(segment);

/** What a segment may become if many of its siblings agree, the most telling first: `key<id>`, `avatar_<name>`. */
export const WIDENINGS: ((segment: string) => string | undefined)[] = [
  (segment) => (segment.length >= SHORTEST_TOKEN && /^[\w+/=<>-]+$/.test(segment) ? '<token>' : undefined),
  (segment) => /^(\D+)\d+$/.exec(segment)?.[1]?.concat('<id>'),
  (segment) => /^([a-z]+[-_./|#])./i.exec(segment)?.[1]?.concat(ANY),
  () => ANY,
];

/** Whether a key has an inferred pattern's form. A placeholder that Rubric does not know fits any segment. */
export function fitsPattern(pattern: string, name: string): boolean {
  const known = [...LABELS, 'email', 'token'].map((label) => `<${label}>`);
  const [wanted, found, written] = [pattern.split(':'), segmentsOf(name), name.split(':')];
  return (
    wanted.length === found.length &&
    wanted.every((want, index) => {
      const segment = found[index] ?? '';
      if (want === segment || want === written[index]) return true;
      if (isPlaceholder(want) && !known.includes(want)) return true;
      return WIDENINGS.some((widen) => widen(segment) === want);
    })
  );
}
