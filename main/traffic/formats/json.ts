import { remembered } from '../../visitors/remembered';
import { assignNames, missingField, requestFrom, type Fields, type Parsed } from './fields';

type Entry = Partial<Record<string, unknown>>;

const isEntry = (value: unknown): value is Entry => typeof value === 'object' && value !== null;

/** The lines of one log have the same keys, which are matched to fields once. */
const layoutOf = remembered(100_000, (names) => assignNames(names.split('\n')));

/** Caddy nests the request, and gives each header as a list. */
function flattenCaddy({ ts, status }: Entry, request: Entry): Entry {
  const header = (name: string) => {
    const values = isEntry(request.headers) ? request.headers[name] : undefined;
    return isEntry(values) ? values[0] : undefined;
  };
  return {
    ts,
    // Caddy logs 0 for a response that no handler wrote, which goes out as 200.
    status: status === 0 ? 200 : status,
    method: request.method,
    uri: request.uri,
    host: request.host,
    client: request.client_ip ?? request.remote_ip ?? request.remote_addr,
    agent: request.headers ? (header('User-Agent') ?? '') : undefined,
    forwarded_for: header('Cf-Connecting-Ip') ?? header('X-Forwarded-For'),
    referer: header('Referer'),
    sec_purpose: header('Sec-Purpose'),
  };
}

/** Caddy's console form has the time before the JSON and a tab: by default as `2006/01/02 15:04:05.000`, in UTC. */
function consoleTime(prefix: string): string | undefined {
  const [head = ''] = prefix.split('\t', 1);
  const wallClock = /(\d{4})\/(\d\d)\/(\d\d) ([\d:.]+)$/.exec(head);
  return wallClock ? `${wallClock.slice(1, 4).join('-')}T${wallClock[4] ?? ''}Z` : head.split(' ').at(-1);
}

/** The JSON object in a line, with anything before and after. `undefined` if there is none. */
export function findEntry(line: string): Entry | string | undefined {
  const start = line.search(/\{\s*"/);
  if (start < 0) return undefined;
  try {
    const entry = JSON.parse(line.slice(start, line.lastIndexOf('}') + 1)) as Entry;
    if (start > 0 && isEntry(entry.request)) entry.ts ??= consoleTime(line.slice(0, start));
    return entry;
  } catch {
    return 'The JSON is malformed or cut off. nginx needs escape=json in its log_format.';
  }
}

/** An entry of Caddy, or a flat one under any of the known names for its fields. */
export function parseEntry(entry: Entry): Parsed {
  const flat = isEntry(entry.request) ? flattenCaddy(entry, entry.request) : entry;
  const fields: Fields = {};
  for (const [field, name] of layoutOf(Object.keys(flat).join('\n'))) {
    const value = flat[name];
    if (typeof value === 'string' || typeof value === 'number') fields[field] = String(value);
  }
  const missing = missingField((field) => field in fields);
  return missing ? `The JSON has no ${missing} under a known name.` : requestFrom(fields);
}
