import type { ConnectionFile, ConnectionInput, ConnectionSecret } from '../../main/api/connection-input';
import type { ConnectionSummary, PickedFile } from '../../main/api/context';

export const initialValues = (saved?: ConnectionSummary) => ({
  mode: 'url',
  name: saved?.name ?? '',
  url: saved?.url ?? '',
  readOnly: saved?.readOnly ?? false,
  topology: 'server',
  host: '',
  port: '',
  user: '',
  database: '0',
  group: 'mymaster',
  tls: false,
  sentinelUser: '',
  password: '',
  sentinelPassword: '',
  tlsPassphrase: '',
  sshPassphrase: '',
  tunnel: saved?.ssh !== undefined,
  ssh: saved?.ssh ?? '',
  sshFingerprint: saved?.sshFingerprint,
  /** Only those that were picked or removed in this form. */
  files: {} as Partial<Record<ConnectionFile, PickedFile | null>>,
});

export type FormValues = ReturnType<typeof initialValues>;

export const defaultPort = ({ topology }: FormValues) => (topology === 'sentinel' ? '26379' : '6379');

export function urlOf(values: FormValues): string {
  if (values.mode === 'url') return values.url;
  const { topology, tls, user, group, sentinelUser, database } = values;
  const port = values.port.trim() || defaultPort(values);
  const hosts = values.host
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((host) => (/^[\da-f]*:[\da-f]*:/i.test(host) ? `[${host}]` : host))
    .map((host) => (/:\d+$/.test(host) ? host : `${host}:${port}`));
  const scheme = `redis${tls ? 's' : ''}${topology === 'server' ? '' : `+${topology}`}`;
  const number = database === '0' ? '' : `/${database}`;
  const query = sentinelUser && `?sentinel_user=${encodeURIComponent(sentinelUser)}`;
  const path = { server: number, sentinel: `/${encodeURIComponent(group)}${number}${query}` }[topology];
  return `${scheme}://${user && `${encodeURIComponent(user)}@`}${hosts.join(',')}${path ?? ''}`;
}

export const usesTls = (values: FormValues) => /^\s*rediss/i.test(urlOf(values));
export const usesSentinel = (values: FormValues) => /^\s*rediss?\+sentinel/i.test(urlOf(values));

/** What the form hides is not sent. */
export function toInput(values: FormValues, saved?: ConnectionSummary): ConnectionInput {
  const { name, readOnly, tunnel, ssh, sshFingerprint } = values;
  const secrets: ConnectionSecret[] = ['password', 'sentinelPassword', 'tlsPassphrase', 'sshPassphrase'];
  const tokens = Object.entries(values.files).map(([use, file]) => [use, file?.token ?? null] as const);
  return {
    id: saved?.id,
    name,
    url: urlOf(values),
    readOnly,
    ...(tunnel && { ssh, sshFingerprint }),
    secrets: Object.fromEntries(secrets.filter((use) => values[use]).map((use) => [use, values[use]])),
    files: {
      ...Object.fromEntries(tokens),
      ...(!usesTls(values) && { tlsCa: null, tlsCert: null, tlsKey: null }),
      ...(!tunnel && { sshKey: null }),
    },
  };
}
