import { batches } from '../../common/batches';
import { listUsers, type User } from '../accounts/directory';
import { perDatabase, type Database } from '../redis/database';
import { defineScript } from '../redis/script';
import { couldBeCode } from './code';
import ownedLinksSource from './owned-links.lua?raw';

type Page = [cursor: string, codes: string[], destinations: (string | null)[]];

const ownedLinksScript = defineScript<[cursor: string, count: number, codes: string, destinations: string]>(
  [ownedLinksSource],
  { readOnly: true },
);
const scripting = perDatabase(({ cluster }) => ({ works: !cluster }));

/** A few milliseconds of the script. */
const PAGE_SIZE = 6000;

async function readPage(database: Database, userId: string, cursor: string): Promise<Page> {
  const { redis, keys, cluster } = database;
  if (scripting(database).works) {
    const call = { keys: [keys.userLinks(userId)], args: [cursor, PAGE_SIZE, keys.link('')] };
    try {
      const [next, count, ...lists] = await ownedLinksScript(redis, call);
      const [codes = [], destinations = []] = lists.map((list) => (count > 0 ? list.split('\0') : []));
      // A NUL that another program put in a code or a destination would shift the rest.
      if (codes.length === count && destinations.length === count) return [next, codes, destinations];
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
export async function readOwnedLinks(database: Database, userId: string) {
  const links: { code: string; url: string }[] = [];
  let [cursor, pages] = ['0', 0];
  do {
    const [next, codes, destinations] = await readPage(database, userId, cursor);
    codes.forEach((code, at) => {
      const url = destinations[at];
      if (url && couldBeCode(code)) links.push({ code, url });
    });
    cursor = next;
    pages++;
  } while (cursor !== '0');
  // SSCAN may give a code again on a later page.
  return pages === 1 ? links : [...new Map(links.map((link) => [link.code, link])).values()];
}

export async function ownsAll({ redis, keys }: Database, userId: string, codes: string[]): Promise<boolean> {
  const answers = [...batches(codes, PAGE_SIZE)].map((batch) =>
    redis.smismember(keys.userLinks(userId), batch),
  );
  return (await Promise.all(answers)).flat().every(Boolean);
}

/** The users' sets are the only record of who owns a link, so each is asked. */
export async function findOwner(database: Database, code: string): Promise<User | undefined> {
  const users = await listUsers(database);
  const owns = await Promise.all(users.map(({ id }) => ownsAll(database, id, [code])));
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
