import { listUsers, type User } from '../accounts/directory';
import { perDatabase, type Database } from '../redis/database';
import { defineScript } from '../redis/script';
import { couldBeCode } from './code';
import ownedLinksSource from './owned-links.lua?raw';

type Page = [cursor: string, codes: string[], destinations: (string | false | null)[]];

const ownedLinksScript = defineScript<string>([ownedLinksSource], { readOnly: true });
const scripting = perDatabase(({ cluster }) => ({ works: !cluster }));

/** About ten milliseconds of the script. */
const PAGE_SIZE = 6000;

async function readPage(database: Database, userId: string, cursor: string): Promise<Page> {
  const { redis, keys, cluster } = database;
  if (scripting(database).works) {
    const call = { keys: [keys.userLinks(userId)], args: [cursor, PAGE_SIZE, keys.link('')] };
    try {
      return JSON.parse(await ownedLinksScript(redis, call)) as Page;
    } catch (error) {
      // Each server words its refusal differently. Any other fault shows again in the reads below.
      if ((error as Error).name !== 'ReplyError') throw error;
      scripting(database).works = false;
    }
  }
  const [next, codes] = await redis.sscan(keys.userLinks(userId), cursor, 'COUNT', PAGE_SIZE);
  const names = codes.map((code) => keys.link(code));
  const oneByOne = cluster || names.length === 0;
  const replies = await Promise.all(oneByOne ? names.map((name) => redis.mget(name)) : [redis.mget(names)]);
  return [next, codes, replies.flat()];
}

/** A user's codes and their destinations. */
export async function readOwnedLinks(database: Database, userId: string): Promise<Map<string, string>> {
  const links = new Map<string, string>();
  let cursor = '0';
  do {
    const [next, codes, destinations] = await readPage(database, userId, cursor);
    codes.forEach((code, at) => {
      const destination = destinations[at];
      if (typeof destination === 'string' && couldBeCode(code)) links.set(code, destination);
    });
    cursor = next;
  } while (cursor !== '0');
  return links;
}

export const ownsLink = async ({ redis, keys }: Database, userId: string, code: string) =>
  (await redis.sismember(keys.userLinks(userId), code)) === 1;

/** The users' sets are the only record of who owns a link, so each is asked. */
export async function findOwner(database: Database, code: string): Promise<User | undefined> {
  const users = await listUsers(database);
  const owns = await Promise.all(users.map(({ id }) => ownsLink(database, id, code)));
  return users[owns.indexOf(true)];
}

/** Takes links away from every user but the one that each has in `owners`. */
export async function disown(database: Database, owners: Map<string, User | undefined>): Promise<void> {
  if (owners.size === 0) return;
  const users = await listUsers(database);
  await Promise.all(
    users.map(async ({ id }) => {
      const codes = [...owners.keys()].filter((code) => owners.get(code)?.id !== id);
      if (codes.length > 0) await database.redis.srem(database.keys.userLinks(id), codes);
    }),
  );
}
