import { RubricError } from '../../common/errors';

export interface Endpoint {
  host: string;
  port: number;
}

/** Where one connection goes. */
export type Place = Endpoint | { path: string };

export function nameOf(place: Place): string {
  if ('path' in place) return place.path;
  return `${place.host.includes(':') ? `[${place.host}]` : place.host}:${place.port}`;
}

type Topology =
  | { kind: 'socket'; path: string }
  | { kind: 'server' | 'cluster'; endpoints: Endpoint[] }
  | { kind: 'sentinel'; endpoints: Endpoint[]; group: string; sentinelUser?: string };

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

function parseEndpoint(text: string, defaultPort: number, refuse = invalid): Endpoint {
  const { ipv6, name, port = defaultPort } = ENDPOINT.exec(text.trim())?.groups ?? {};
  const host = (ipv6 ?? name ?? refuse('has no valid host and port')).toLowerCase();
  if (Number(port) < 1 || Number(port) > 65_535) refuse('has a port outside 1 to 65535');
  return { host, port: Number(port) };
}

/** Reads `user@host:port`, with or without `ssh://`. Only the host is required. */
export function parseSshHost(typed: string): Endpoint & { user?: string } {
  const refuse = (problem: string): never => {
    throw new RubricError('bad-input', `The SSH host ${problem}. An example: deploy@example.com:22`);
  };
  const { user, rest = '' } =
    /^(?:ssh:\/\/)?(?:(?<user>.+)@)?(?<rest>.*)$/is.exec(typed.trim())?.groups ?? {};
  if (user && /[:\s]/.test(user)) refuse('takes a user name, but no password or options');
  return { ...parseEndpoint(rest, 22, refuse), user };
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
  const parameters = kind === 'sentinel' ? ['db', 'sentinel_user'] : ['db'];
  if ([...query.keys()].some((name) => !parameters.includes(name)))
    invalid(`takes no parameter but "${parameters.join('" and "')}"`);
  const segments = socket ? [] : path.split('/').filter(Boolean);
  const group = kind === 'sentinel' ? segments.shift() : undefined;
  const common = {
    tls: tls !== undefined,
    database: parseDatabase(query.get('db') ?? segments.join('/')),
    username: decode(username) || undefined,
    password: decode(password) || undefined,
    shown: `${scheme}://${username && `${username}@`}${hosts}${path}${form.query ? `?${form.query}` : ''}`,
  };

  if (socket) return { ...common, kind: 'socket', path: decode(hosts + path) || invalid('has no path') };
  const endpoints = hosts.split(',').map((host) => parseEndpoint(host, kind === 'sentinel' ? 26_379 : 6379));
  if (kind === 'sentinel') {
    const name = group ?? invalid("needs the primary's name, as in redis+sentinel://host:26379/mymaster");
    return {
      ...common,
      kind,
      endpoints,
      group: decode(name),
      sentinelUser: query.get('sentinel_user') ?? undefined,
    };
  }
  if (kind === 'cluster') return { ...common, kind, endpoints };
  return endpoints.length === 1 ? { ...common, kind: 'server', endpoints } : invalid('names several hosts');
}

export const socketUrl = (path: string) => `unix://${path.split('/').map(encodeURIComponent).join('/')}`;
