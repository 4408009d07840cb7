import { isIP } from 'node:net';
import { isPrivate, normalizeAddress } from '../../visitors/address';
import { remembered } from '../../visitors/remembered';
import { isPrefetch } from '../../visitors/visitor';
import type { Request } from '../request';
import { FIELD_NAMES } from './layouts';
import { parseTime } from './time';

/** A request, or the reason why the line is none. */
export type Parsed = Request | string;

export type Field = keyof typeof FIELD_NAMES;
export type Fields = Partial<Record<Field, string>>;

/** Says which of the given names holds each field. */
export function assignNames(names: string[]): [field: Field, name: string][] {
  const plain = (name: string) => name.toLowerCase().replace(/[_-]/g, '');
  const given = new Map(names.map((name) => [plain(name), name]));
  return (Object.entries(FIELD_NAMES) as [Field, string[]][]).flatMap(([field, known]) => {
    const name = known.map((candidate) => given.get(plain(candidate))).find(Boolean);
    return name ? [[field, name] as [Field, string]] : [];
  });
}

/** The first of the fields that a request cannot do without that is not among those given. */
export function missingField(has: (field: Field) => boolean): string | undefined {
  if (!has('time')) return 'time';
  if (!has('request') && !has('target')) return 'request';
  return has('status') ? undefined : 'status';
}

/** Undoes the `\xC3\xA9` and `\"` with which nginx and Apache write what is not plain ASCII. */
export function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/(?:\\x[\da-f]{2})+|\\["\\]/gi, (escape) =>
    escape.length === 2 ? escape.slice(1) : Buffer.from(escape.replace(/\\x/gi, ''), 'hex').toString(),
  );
}

export function splitRequestLine(line: string, method = 'GET') {
  const start = line.indexOf(' ') + 1;
  const end = line.indexOf(' HTTP/', start);
  return {
    method: start > 0 ? line.slice(0, start - 1) : method,
    target: line.slice(start, end < 0 ? undefined : end),
  };
}

/** The last public address of a list is the one that a proxy saw. Those before it are the client's own word. */
const forwardedClient = remembered(1_000_000, (list) => {
  const addresses = list.split(',').map((entry) => normalizeAddress(entry.replace(/^[\s+]+|\s+$/g, '')));
  return addresses.findLast((address) => isIP(address) && !isPrivate(address)) ?? addresses.find(isIP) ?? '';
});

/** Where the client is a private address, such as a balancer's, and the line has a forwarded one, that is the visitor. */
export function clientOf(client: string, forwarded?: string): string {
  const comma = client.indexOf(',');
  const first = comma < 0 ? client : client.slice(0, comma);
  if (
    !forwarded ||
    forwarded === '-' ||
    !(first === '' || first === '-' || isPrivate(normalizeAddress(first)))
  )
    return first;
  return forwardedClient(forwarded) || first;
}

/** The one way from the texts of any layout to a request. */
export function requestFrom(fields: Fields): Parsed {
  const { request, status = '', client = '', agent, query } = fields;
  const time = parseTime(fields.time ?? '');
  if (typeof time === 'string') return time;
  const code = status.length === 3 ? Number(status) : NaN;
  if (!(Number.isInteger(code) && code >= 0)) return 'The status is not a number of three digits.';

  const hasLine = request !== undefined && (request.includes(' ') || !fields.target);
  const { method = 'GET', target = '' } = hasLine ? splitRequestLine(request, fields.method) : fields;
  return {
    time,
    method,
    target: query && query !== '-' && !target.includes('?') ? `${target}?${query}` : target,
    status: code,
    client: clientOf(client, fields.forwarded),
    // A layout without an agent says nothing. An empty agent is a program: every browser sends one.
    agent: agent === '' ? '-' : agent,
    referrer: fields.referrer,
    host: fields.host,
    prefetch: isPrefetch(fields.purpose),
    cutOff: false,
  };
}
