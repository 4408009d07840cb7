import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { RubricError } from '../../common/errors';
import type { ConnectionInput } from '../api/connection-input';
import type { ConnectionSummary, SavedConnections } from '../api/context';
import { parseAddress } from '../redis/address';
import type { ConnectionSettings } from '../redis/connect';
import { readStoredFile, writePrivateFile } from '../stored-file';
import { hasKeyring, seal, unseal } from './secrets';

const connectionsFile = z.object({
  version: z.literal(1),
  chosen: z.string(),
  connections: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      url: z.string(),
      readOnly: z.boolean(),
      sealedPassword: z.string().optional(),
    }),
  ),
});

const LOCAL: ConnectionSummary = { id: 'local', name: 'This computer', readOnly: false, saved: false };
const ENVIRONMENT = 'environment';

/** The connections to choose from: the local server, the one in REDIS_URL if that is set, and the saved ones. */
export async function loadSavedConnections(
  folder: string,
  environmentUrl?: string,
): Promise<SavedConnections> {
  const file = path.join(folder, 'connections.json');
  let stored = (await readStoredFile(file, connectionsFile)) ?? {
    version: 1,
    chosen: LOCAL.id,
    connections: [],
  };
  let chosen = environmentUrl ? ENVIRONMENT : stored.chosen;
  /** Passwords typed since the start. With no keyring this is the only place where they are. */
  const typed = new Map<string, string>();

  async function store(changes: Partial<typeof stored>) {
    const next = { ...stored, ...changes };
    await writePrivateFile(file, JSON.stringify(next, undefined, 2));
    stored = next;
  }

  const list = (): ConnectionSummary[] => [
    LOCAL,
    ...(environmentUrl
      ? [{ ...LOCAL, id: ENVIRONMENT, name: 'REDIS_URL', url: parseAddress(environmentUrl).shown }]
      : []),
    ...stored.connections.map(({ id, name, url, readOnly }) => ({ id, name, url, readOnly, saved: true })),
  ];

  function find(id: string): ConnectionSummary {
    const found = list().find((connection) => connection.id === id);
    if (!found) throw new RubricError('not-found', 'That connection is no longer saved.');
    return found;
  }

  function passwordOf(id: string): string | undefined {
    const sealed = stored.connections.find((connection) => connection.id === id)?.sealedPassword;
    return typed.get(id) ?? (sealed && unseal(sealed));
  }

  function resolve({ id, url, password, readOnly }: ConnectionInput): ConnectionSettings {
    const address = parseAddress(url);
    // A saved password is sent only to the address for which it was typed.
    const kept = id && find(id).url === address.shown ? passwordOf(id) : undefined;
    return { url: address.shown, password: address.password ?? password ?? kept, readOnly };
  }

  return {
    list,
    resolve,
    hasKeyring,
    chosen: () => find(chosen),
    settingsOf(id) {
      if (id === ENVIRONMENT && environmentUrl) return { url: environmentUrl };
      const { url, readOnly } = find(id);
      return url === undefined ? undefined : { url, readOnly, password: passwordOf(id) };
    },
    async choose(id) {
      if (find(id).id !== ENVIRONMENT) await store({ chosen: id });
      chosen = id;
    },
    async save(input) {
      const { url, password } = resolve(input);
      const id = input.id ?? randomUUID();
      const sealedPassword = password && seal(password);
      const saved = { id, name: input.name || url, url, readOnly: input.readOnly, sealedPassword };
      const others = stored.connections.filter((connection) => connection.id !== id);
      await store({
        connections: [...others, saved].sort((left, right) => left.name.localeCompare(right.name)),
      });
      if (password) typed.set(id, password);
      else typed.delete(id);
      return find(id);
    },
    async remove(id) {
      if (id === chosen)
        throw new RubricError('conflict', 'Switch to another connection before removing this one.');
      const connections = stored.connections.filter((connection) => connection.id !== id);
      await store({ connections, chosen: stored.chosen === id ? LOCAL.id : stored.chosen });
      typed.delete(id);
    },
  };
}
