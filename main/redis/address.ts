import { RubricError } from '../../common/errors';

export interface Endpoint {
  host: string;
  port: number;
}

type Topology =
  | { kind: 'socket'; path: string }
  | { kind: 'server' | 'cluster'; endpoints: Endpoint[] }
  | { kind: 'sentinel'; endpoints: Endpoint[]; group: string };

export type Address = Topology & {
  tls: boolean;
  database: number;
  username?: string;
  password?: string;
  /** The address without its password: safe to show, log and save. */
  shown: string;
};

// The URL class cannot hold a list of hosts. A password may contain an unescaped "@", so the last one ends it.
const FORM =
  /^(?<scheme>[a-z+]+):\/\/(?:(?<username>[^:@/]*)(?::(?<password>.*))?@)?(?<hosts>[^/?@]*)(?<path>[^?]*)(?:\?(?<query>.*))?$/is;
const ENDPOINT = /^(?:\[(?<ipv6>[\da-f:.]+)\]|(?<name>[\w.-]+))(?::(?<port>\d{1,5}))?$/i;
const SCHEME = /^(?:redis(?<tls>s)?(?:\+(?<kind>sentinel|cluster))?|(?<socket>(?:redis\+)?unix))$/;

/** The message never quotes the address, which may hold a password. */
function invalid(problem: string): never {
  throw new RubricError(
    'bad-input',
    `The Redis address ${problem}. An example: redis://user:password@host:6379/0`,
  );
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return invalid('has a "%" that starts no escape; write it as %25');
  }
}

function parseEndpoint(text: string, defaultPort: number): Endpoint {
  const { ipv6, name, port = defaultPort } = ENDPOINT.exec(text)?.groups ?? {};
  const host = ipv6 ?? name ?? invalid('has no valid host and port');
  return Number(port) <= 65_535 ? { host, port: Number(port) } : invalid('has a port above 65535');
}

function parseDatabase(text: string): number {
  return /^\d*$/.test(text) ? Number(text) : invalid('has a database that is not a number');
}

/**
 * Reads `redis://`, `redis+cluster://`, `redis+sentinel://host,host/group/database`, each also as `rediss` for
 * TLS, and `unix:///path?db=0`. A bare `host:port` or `/path` will do too.
 */
export function parseAddress(typed: string): Address {
  const text = typed.trim();
  const url = text.includes('://') ? text : `${text.startsWith('/') ? 'unix' : 'redis'}://${text}`;
  const form = FORM.exec(url)?.groups ?? invalid('cannot be read');
  const { scheme = '', username = '', password = '', hosts = '', path = '' } = form;
  const { tls, kind, socket } =
    SCHEME.exec(scheme.toLowerCase())?.groups ??
    invalid('must start with redis://, rediss://, redis+sentinel://, redis+cluster:// or unix://');

  const query = new URLSearchParams(form.query);
  if ([...query.keys()].some((name) => name !== 'db')) invalid('takes no parameter but "db"');
  const segments = socket ? [] : path.split('/').filter(Boolean);
  const group = kind === 'sentinel' ? segments.shift() : undefined;
  const common = {
    tls: tls !== undefined,
    database: parseDatabase(query.get('db') ?? segments.join('/')),
    username: decode(username) || undefined,
    password: decode(password) || undefined,
    shown: `${scheme}://${username && `${username}@`}${hosts}${path}${form.query ? `?${form.query}` : ''}`,
  };

  if (socket) return { ...common, kind: 'socket', path: decode(hosts + path) };
  const endpoints = hosts.split(',').map((host) => parseEndpoint(host, kind === 'sentinel' ? 26_379 : 6379));
  if (kind === 'sentinel') {
    const name = group ?? invalid("needs the primary's name, as in redis+sentinel://host:26379/mymaster");
    return { ...common, kind, endpoints, group: decode(name) };
  }
  if (kind === 'cluster') return { ...common, kind, endpoints };
  return endpoints.length === 1 ? { ...common, kind: 'server', endpoints } : invalid('names several hosts');
}

export const socketUrl = (path: string) => `unix://${path.split('/').map(encodeURIComponent).join('/')}`;
