import type { z } from 'zod';
import { batches } from '../../common/batches';
import { counted } from '../../common/counted';
import { isDay, utcDay } from '../../common/days';
import { RubricError } from '../../common/errors';
import type { User } from '../accounts/directory';
import type { Database } from '../redis/database';
import { defineScript } from '../redis/script';
import { readBaseUrl } from '../site-settings';
import type { Task } from '../task';
import { noteInCatalogue } from './catalogue';
import changeLinkSource from './change-link.lua?raw';
import { refuseLoop } from './checks';
import { checkDestination } from './destination';
import { checkDetails, detailsFormat, readDetails, storedFields, type editableLink } from './details';
import { readLink, readLinks, type Link } from './link';
import { disown } from './owners';
import { groupScope, linkScope } from './scopes';

const changeScript = defineScript<0 | 1>([changeLinkSource]);

/** What is left out stays as it is. */
export interface LinkChanges extends z.input<typeof editableLink> {
  owner?: User | null;
}

export async function changeLink(database: Database, code: string, changes: LinkChanges): Promise<Link> {
  const { redis, keys } = database;
  const { owner } = changes;
  const details = checkDetails(changes);
  const baseUrl = await readBaseUrl(database);
  const url = changes.url === undefined ? undefined : checkDestination(changes.url, baseUrl);
  if (url !== undefined) await refuseLoop(database, code, url, baseUrl);

  let changed = 0;
  while (!changed) {
    await readLink(database, code);
    const stored = await redis.getBuffer(keys.linkDetails(code));
    const json = stored?.toString();
    if (json && detailsFormat.readJson(json).problem === 'newer')
      throw new RubricError('refused', `A newer Rubric wrote /${code}. Update Rubric to change it.`);
    const merged = detailsFormat.write({ ...storedFields(json), ...readDetails(json).details, ...details });
    changed = await changeScript(redis, {
      keys: [keys.link(code), keys.linkDetails(code)],
      args: [stored ?? '', JSON.stringify(merged), ...(url === undefined ? [] : [url])],
    });
  }
  if (owner !== undefined) await disown(database, new Map([[code, owner ?? undefined]]));
  if (owner) await redis.sadd(keys.userLinks(owner.id), code);

  const link = await readLink(database, code);
  noteInCatalogue(database, (links) => {
    const before = links.get(code)?.owner;
    links.set(code, { ...link, owner: (owner === undefined ? before : owner?.email) ?? null });
  });
  return link;
}

async function erase({ redis, keys }: Database, { code, campaign }: Link): Promise<void> {
  const scope = linkScope(keys, code);
  // Today is named in any case, because its first click may arrive between this read and the deletion.
  const days = [...new Set([...(await redis.hkeys(scope.days)).filter(isDay), utcDay(Date.now())])];
  await redis.unlink([
    keys.link(code),
    keys.linkDetails(code),
    keys.linkVisits(code),
    keys.linkVisitors(code),
    scope.days,
    ...days.flatMap((day) => [scope.shares(day), scope.referrers(day), scope.visitors(day)]),
  ]);
  const rankings = [groupScope(keys), groupScope(keys, campaign)].flatMap(({ links }) => days.map(links));
  await Promise.all([...new Set(rankings)].map((key) => redis.zrem(key, code)));
}

/** Deletes links with all their statistics. The totals over all links and over a campaign keep their clicks. */
export async function deleteLinks(database: Database, { codes }: { codes: string[] }, task: Task) {
  let deleted = 0;
  for (const batch of batches(codes, 200)) {
    task.signal.throwIfAborted();
    const links = (await readLinks(database, batch)).filter((link) => link !== undefined);
    // Owners first: a crash in between must not leave a user holding a code that someone else can take.
    await disown(database, new Map(links.map(({ code }) => [code, undefined])));
    await Promise.all(links.map((link) => erase(database, link)));
    noteInCatalogue(database, (known) => batch.forEach((code) => known.delete(code)));
    deleted += links.length;
    task.report({ message: `${counted(deleted, 'link')} deleted`, fraction: deleted / codes.length });
  }
  return { deleted };
}
