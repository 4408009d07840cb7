import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { RubricError } from '../../common/errors';
import { defineFormat } from '../../common/stored-format';
import { CONNECTION_FILES, type ConnectionInput } from '../api/connection-input';
import type { ConnectionSummary, SavedConnections } from '../api/context';
import { parseAddress } from '../redis/address';
import { checkSettings, withEnvironment, type ConnectionSettings } from '../redis/settings';
import { openSettingsFile } from '../stored-file';
import { hasKeyring, seal, unseal } from './secrets';

const savedConnection = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  readOnly: z.boolean(),
  ssh: z.string().optional(),
  sshFingerprint: z.string().optional(),
  /** Paths. The files stay where they are. */
  files: z.partialRecord(z.enum(CONNECTION_FILES), z.string()).default({}),
  /** The passwords and passphrases as JSON, encrypted. */
  sealed: z.string().optional(),
});
const connectionsFormat = defineFormat({
  name: 'The file of saved connections',
  schema: z.object({ chosen: z.string(), connections: z.array(savedConnection) }),
});

type Saved = z.infer<typeof savedConnection>;
type Secrets = ConnectionInput['secrets'];

const LOCAL: ConnectionSummary = {
  id: 'local',
  name: 'This computer',
  readOnly: false,
  files: {},
  saved: false,
};
const ENVIRONMENT = 'environment';

function summarise({ id, name, url, readOnly, ssh, sshFingerprint, files }: Saved): ConnectionSummary {
  const names = Object.entries(files).map(([use, file]) => [use, path.basename(file)] as const);
  return { id, name, url, readOnly, ssh, sshFingerprint, files: Object.fromEntries(names), saved: true };
}

function toSettings(
  { url, readOnly, ssh, sshFingerprint, files }: Saved,
  secrets: Secrets,
): ConnectionSettings {
  return { url, readOnly, ssh, sshFingerprint, ...files, ...secrets };
}

/** Who gets to see a connection's password, whatever its user and database. */
function recipientOf({ url, ssh }: Pick<Saved, 'url' | 'ssh'>): string {
  const address = parseAddress(url);
  const places = address.kind === 'socket' ? address.path : address.endpoints;
  return JSON.stringify([places, address.kind === 'sentinel' && address.group, address.tls, ssh]);
}

/** The connections to choose from: the local server, the one in REDIS_URL if that is set, and the saved ones. */
export async function loadSavedConnections(
  folder: string,
  environmentUrl?: string,
): Promise<SavedConnections> {
  const file = path.join(folder, 'connections.json');
  const stored = await openSettingsFile(file, connectionsFormat, { chosen: LOCAL.id, connections: [] });
  const environment = environmentUrl ? { ...withEnvironment(), url: environmentUrl } : undefined;
  const unsaved = environment
    ? [
        LOCAL,
        {
          ...LOCAL,
          id: ENVIRONMENT,
          name: 'REDIS_URL',
          url: parseAddress(environment.url).shown,
          ssh: environment.ssh,
        },
      ]
    : [LOCAL];
  let chosen = environment ? ENVIRONMENT : stored.value.chosen;
  /** Secrets typed since the start. With no keyring this is the only place where they are. */
  const typed = new Map<string, Secrets>();

  const list = () => [...unsaved, ...stored.value.connections.map(summarise)];

  function find<Item extends { id: string }>(items: Item[], id: string): Item {
    const found = items.find((item) => item.id === id);
    if (!found) throw new RubricError('not-found', 'That connection is no longer saved.');
    return found;
  }

  const secretsOf = ({ id, sealed }: Saved) =>
    typed.get(id) ?? (JSON.parse((sealed && unseal(sealed)) ?? '{}') as Secrets);

  /** Lays the form over what was saved. */
  function merge({ id, name, url, files, secrets: given, ...rest }: ConnectionInput): [Saved, Secrets] {
    const before = id === undefined ? undefined : find(stored.value.connections, id);
    const { shown, password } = parseAddress(url);
    const kept = before ? secretsOf(before) : {};
    // A saved password is sent only to the server for which it was typed. A passphrase is sent nowhere.
    const { tlsPassphrase, sshPassphrase } = kept;
    const sameServer = before && recipientOf(before) === recipientOf({ url, ssh: rest.ssh });
    const secrets = {
      ...(sameServer ? kept : { tlsPassphrase, sshPassphrase }),
      ...given,
      ...(password && { password }),
    };
    const paths = Object.entries({ ...before?.files, ...files }).filter(([, file]) => file !== null);
    const saved = {
      ...rest,
      id: id ?? randomUUID(),
      name: name || shown,
      url: shown,
      files: Object.fromEntries(paths),
    };
    checkSettings(toSettings(saved, secrets));
    return [saved, secrets];
  }

  return {
    list,
    problem: stored.problem,
    hasKeyring,
    resolve: (input) => toSettings(...merge(input)),
    chosen: () => find(list(), chosen),
    settingsOf(id) {
      if (id === LOCAL.id) return undefined;
      if (id === ENVIRONMENT) return environment;
      const saved = find(stored.value.connections, id);
      return toSettings(saved, secretsOf(saved));
    },
    async choose(id) {
      if (find(list(), id).id !== ENVIRONMENT) await stored.update({ chosen: id });
      chosen = id;
    },
    async save(input) {
      const [saved, secrets] = merge(input);
      const sealed = Object.values(secrets).some(Boolean) ? seal(JSON.stringify(secrets)) : undefined;
      const others = stored.value.connections.filter(({ id }) => id !== saved.id);
      await stored.update({
        connections: [...others, { ...saved, sealed }].sort((left, right) =>
          left.name.localeCompare(right.name),
        ),
      });
      typed.set(saved.id, secrets);
      return summarise(saved);
    },
    async remove(id) {
      if (id === chosen)
        throw new RubricError('conflict', 'Switch to another connection before removing this one.');
      const connections = stored.value.connections.filter((connection) => connection.id !== id);
      await stored.update({
        connections,
        chosen: stored.value.chosen === id ? LOCAL.id : stored.value.chosen,
      });
      typed.delete(id);
    },
  };
}
