import { RubricError } from '../../../common/errors';
import {
  assignNames,
  missingField,
  requestFrom,
  unescaped,
  type Field,
  type Fields,
  type Parsed,
} from './fields';

/** A variable and the literal text that follows it. */
interface Step {
  value: RegExp;
  literal: string;
  field?: Field;
}

const LONGEST_FORMAT = 4096;
/** How far into a line the layout may begin, after a syslog or container prefix. */
const LONGEST_PREFIX = 256;

/** Variables whose end the next literal does not mark: they hold spaces, or are written with none after them. */
const SHAPES: Partial<Record<string, string>> = {
  time_local: '\\S+ [+-]\\d{4}',
  time_iso8601: '[\\d-]+T[\\d:.]+(?:Z|[+-]\\d\\d:\\d\\d)',
  msec: '\\d+\\.\\d+',
  status: '\\d{3}',
  is_args: '\\??',
  remote_addr: '[\\w.:%-]+',
};

function shapeOf(name: string, literal: string, last: boolean): string {
  const shape = SHAPES[name];
  // An address runs over a colon only where none is expected after it.
  if (shape && !(name === 'remote_addr' && literal.startsWith(':'))) return shape;
  if (literal === '') return last ? '.*' : name.endsWith('uri') ? '[^?\\s"]*' : '[^/\\s"]*';
  const next = `\\u${literal.charCodeAt(0).toString(16).padStart(4, '0')}`;
  if (!literal.startsWith(' ')) return `(?:\\\\.|[^${next}])*`;
  // Lists, as of upstreams or forwarded addresses, go on after a comma.
  return name === 'request' ? '\\S+(?: \\S+ HTTP/\\S+)?' : '(?:, | : |\\S)*';
}

/** Takes the layout alone, or the whole directive as it stands in nginx.conf, in its quoted pieces. */
function layoutIn(text: string): string {
  const directive = /^\s*log_format\s+\S+\s+(?:escape=\w+\s+)?(.*)$/s.exec(text)?.[1];
  if (directive === undefined && !/^\s*'.*'\s*;?\s*$/s.test(text)) return text.trim();
  const pieces = [...(directive ?? text).matchAll(/'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([^\s;'"]+)/g)];
  return pieces.map(([, single, double, bare]) => single ?? double ?? bare).join('');
}

/** A reader for an nginx `log_format`. It never goes back over a variable, so its time is linear in the line. */
export function compileLogFormat(format: string): (line: string) => Parsed | undefined {
  if (format.length > LONGEST_FORMAT)
    throw new RubricError('bad-input', `A log format may have at most ${LONGEST_FORMAT} characters.`);
  const layout = layoutIn(format).replace(/\\([t"'\\])/g, (_, escaped: string) =>
    escaped === 't' ? '\t' : escaped,
  );
  const [opening = '', ...parts] = layout.replace(/\$(\w+)/g, '${$1}').split(/\$\{(\w+)\}/);
  const names = parts.filter((_, index) => index % 2 === 0);

  const assigned = assignNames(names);
  const missing = missingField((wanted) => assigned.some(([field]) => field === wanted));
  if (missing) {
    throw new RubricError(
      'bad-input',
      `The log format has no ${missing}. It needs $time_local, $time_iso8601 or $msec; $request or $request_uri; and $status.`,
    );
  }
  const steps = names.map((name, index): Step => {
    const literal = parts[2 * index + 1] ?? '';
    const value = new RegExp(shapeOf(name, literal, index === names.length - 1), 'y');
    return { value, literal, field: assigned.find(([, holder]) => holder === name)?.[0] };
  });

  function readFrom(line: string, start: number): Fields | undefined {
    if (!line.startsWith(opening, start)) return undefined;
    const fields: Fields = {};
    let at = start + opening.length;
    for (const { value, literal, field } of steps) {
      value.lastIndex = at;
      if (!value.test(line) || !line.startsWith(literal, value.lastIndex)) return undefined;
      if (field) fields[field] = unescaped(line.slice(at, value.lastIndex));
      at = value.lastIndex + literal.length;
    }
    return fields;
  }

  return (line) => {
    let start = 0;
    do {
      const fields = readFrom(line, start);
      if (fields) return requestFrom(fields);
      start = line.indexOf(' ', start) + 1;
    } while (start > 0 && start <= LONGEST_PREFIX);
    return undefined;
  };
}
