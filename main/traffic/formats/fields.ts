import { isIP } from 'node:net';
import { isPrivate, normalizeAddress } from '../../visitors/address';
import { remembered } from '../../visitors/remembered';
import { isPrefetch } from '../../visitors/visitor';
import type { Request } from '../request';
import { parseTime } from './time';

/** A request, or the reason why the line is none. */
export type Parsed = Request | string;

/** In a file, a line that is cut off is damage. */
export const whole = (parsed: Parsed): Parsed =>
  typeof parsed !== 'string' && parsed.cutOff ? 'The line is cut off.' : parsed;

/** What each field is called among nginx's variables and in the JSON layouts that people write. The first wins. */
const NAMES = {
  time: ['time_iso8601', 'time_local', 'msec', 'time', 'timestamp', '@timestamp', 'ts', 'datetime', 'date'],
  request: ['request', 'request_line'],
  method: ['request_method', 'method', 'http_method'],
  target: ['request_uri', 'uri', 'document_uri', 'path', 'request_path', 'url'],
  status: ['status', 'status_code', 'response_status', 'response_code'],
  client: [
    ...['remote_addr', 'client_ip', 'remote_ip', 'ip', 'client', 'remote_address'],
    ...['http_cf_connecting_ip', 'http_x_real_ip', 'http_x_forwarded_for'],
  ],
  forwarded: [
    'http_cf_connecting_ip',
    'http_x_forwarded_for',
    'x_forwarded_for',
    'forwarded_for',
    'xff',
    'http_x_real_ip',
  ],
  agent: ['http_user_agent', 'user_agent', 'useragent', 'agent', 'ua'],
  referrer: ['http_referer', 'http_referrer', 'referer', 'referrer'],
  host: ['host', 'http_host', 'server_name', 'vhost'],
  purpose: ['http_sec_purpose', 'sec_purpose', 'http_purpose'],
};

export type Field = keyof typeof NAMES;
export type Fields = Partial<Record<Field, string>>;

/** Says which of the given names holds each field. */
export function assignNames(names: string[]): [field: Field, name: string][] {
  const plain = (name: string) => name.toLowerCase().replace(/[_-]/g, '');
  const given = new Map(names.map((name) => [plain(name), name]));
  return (Object.entries(NAMES) as [Field, string[]][]).flatMap(([field, known]) => {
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
  if (!forwarded || forwarded === '-' || !(first === '' || isPrivate(normalizeAddress(first)))) return first;
  return forwardedClient(forwarded) || first;
}

/** The one way from the texts of any layout to a request. */
export function requestFrom(fields: Fields): Parsed {
  const { request, status = '', client = '', agent } = fields;
  const time = parseTime(fields.time ?? '');
  if (typeof time === 'string') return time;
  const code = status.length === 3 ? Number(status) : NaN;
  if (!(Number.isInteger(code) && code >= 0)) return 'The status is not a number of three digits.';

  const hasLine = request !== undefined && (request.includes(' ') || !fields.target);
  const { method = 'GET', target = '' } = hasLine ? splitRequestLine(request, fields.method) : fields;
  return {
    time,
    method,
    target,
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
