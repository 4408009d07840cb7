import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { batches } from '../../common/batches';
import { counted } from '../../common/counted';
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
import { forgetClicks } from './forget-clicks';
import { readLink, readLinks, type Link } from './link';
import { disown } from './owners';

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

const erase = ({ redis, keys }: Database, { code }: Link) =>
  redis.unlink(keys.link(code), keys.linkDetails(code), keys.linkVisits(code));

/** A server redirects for up to 100 ms after a link has gone, and writes those clicks 20 ms later. */
const LAST_CLICKS_MS = 250;

/** Deletes links with all their statistics. The totals over all links and over a campaign keep their clicks. */
export async function deleteLinks(database: Database, { codes }: { codes: string[] }, task: Task) {
  const deleted: string[] = [];
  try {
    for (const batch of batches(codes, 200)) {
      task.signal.throwIfAborted();
      const links = (await readLinks(database, batch)).filter((link) => link !== undefined);
      // Owners first: a crash in between must not leave a user holding a code that someone else can take.
      await disown(database, new Map(links.map(({ code }) => [code, undefined])));
      await Promise.all(links.map((link) => erase(database, link)));
      noteInCatalogue(database, (known) => batch.forEach((code) => known.delete(code)));
      deleted.push(...links.map(({ code }) => code));
      task.report({
        message: `${counted(deleted.length, 'link')} deleted`,
        fraction: deleted.length / codes.length,
      });
    }
  } finally {
    if (deleted.length > 0) {
      await sleep(LAST_CLICKS_MS);
      await forgetClicks(database, deleted);
    }
  }
  return { deleted: deleted.length };
}
