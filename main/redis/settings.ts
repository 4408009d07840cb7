import { RubricError } from '../../common/errors';
import { nameOf, parseAddress, parseSshHost, type Address } from './address';

/** All that is needed to reach a server. Plain data, so a worker thread can be handed it. */
export interface ConnectionSettings {
  url: string;
  /** Used where the URL holds none. */
  password?: string;
  sentinelPassword?: string;
  readOnly?: boolean;
  /** Only the local server has one. */
  localFolder?: string;
  /** Paths of PEM files. A `tlsCa` replaces the public authorities. */
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
  tlsPassphrase?: string;
  /** `user@host:port`. The URL is then what that host would connect to. */
  ssh?: string;
  /** The path of a private key. Without one, the agent is asked. */
  sshKey?: string;
  sshPassphrase?: string;
  /** A host key that the user trusts besides those in known_hosts, as `SHA256:…`. */
  sshFingerprint?: string;
}

/** What the environment adds to a URL. Secrets have no command-line option, because `ps` would show them. */
export const VARIABLES = {
  password: 'RUBRIC_PASSWORD',
  sentinelPassword: 'RUBRIC_SENTINEL_PASSWORD',
  tlsCa: 'RUBRIC_TLS_CA',
  tlsCert: 'RUBRIC_TLS_CERT',
  tlsKey: 'RUBRIC_TLS_KEY',
  tlsPassphrase: 'RUBRIC_TLS_PASSPHRASE',
  ssh: 'RUBRIC_SSH',
  sshKey: 'RUBRIC_SSH_KEY',
  sshPassphrase: 'RUBRIC_SSH_PASSPHRASE',
  sshFingerprint: 'RUBRIC_SSH_FINGERPRINT',
} as const;

export type GivenSettings = Partial<Record<keyof typeof VARIABLES, string>>;

/** The given values, and the environment's for those that are not given. */
export function withEnvironment(given: GivenSettings = {}): GivenSettings {
  const names = Object.keys(VARIABLES) as (keyof GivenSettings)[];
  return Object.fromEntries(
    names.map((name) => [name, (given[name] ?? process.env[VARIABLES[name]]) || undefined]),
  );
}

/** Reads the address, and refuses settings that would otherwise be passed over in silence. */
export function checkSettings(settings: ConnectionSettings): Address {
  const address = parseAddress(settings.url);
  const refuse = (message: string) => {
    throw new RubricError('bad-input', message);
  };
  if (!address.tls && (settings.tlsCa ?? settings.tlsCert ?? settings.tlsKey))
    refuse('Certificates are given, but the address does not use TLS. Start it with rediss://.');
  if (settings.tlsKey && !settings.tlsCert) refuse('A client key is given without its certificate.');
  if (settings.ssh) parseSshHost(settings.ssh);
  else if (settings.sshKey ?? settings.sshFingerprint) refuse('An SSH key is given, but no SSH host.');
  return address;
}

/** The same for any two settings that lead to the same data, whoever signs in. Drafts are filed under it. */
export function serverIdentity({ url, ssh }: ConnectionSettings): string {
  const address = parseAddress(url);
  const place = address.kind === 'socket' ? address.path : address.endpoints.map(nameOf).sort().join(',');
  const group = address.kind === 'sentinel' ? `${address.group}/` : '';
  return `${place}/${group}${address.database}${ssh ? ` through ${nameOf(parseSshHost(ssh))}` : ''}`;
}
