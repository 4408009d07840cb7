import { nowInSeconds } from '../../common/days';
import { RubricError } from '../../common/errors';
import { describeLinkObstacle } from '../addresses';
import type { User } from '../accounts/directory';
import type { Database } from '../redis/database';
import expectTypes from '../redis/expect-types.lua?raw';
import { defineScript } from '../redis/script';
import { readBaseUrl } from '../site-settings';
import { noteInCatalogue, type OwnedLink } from './catalogue';
import { refuseLoop } from './checks';
import { checkCode, randomCode, seededCode } from './code';
import createLinkSource from './create-link.lua?raw';
import { checkDestination } from './destination';
import { checkDetails, DEFAULT_DETAILS, detailsFormat, type LinkDetails } from './details';
import { forgetLeftClicks } from './forget-clicks';
import { disown } from './owners';

const createScript = defineScript<string | null>([expectTypes, createLinkSource]);

const MOST_LINKS_PER_USER = 100_000;

export interface NewLink extends Partial<LinkDetails> {
  url: string;
  /** Without one, Rubric picks it. */
  code?: string;
  /** Makes the code that Rubric picks repeatable, so that the same request made again finds its link. */
  seed?: string;
  owner?: User;
  /** Clicks that it had elsewhere. */
  visits?: number;
}

/** A link `existed` if its code already led to the same destination. Nothing was written then. */
export type Creation = { link: OwnedLink; existed: boolean } | { error: RubricError };

const taken = (code: string) => new RubricError('conflict', `The code /${code} is taken. Choose another.`);

async function create(database: Database, given: NewLink, baseUrl: string): Promise<Creation> {
  const { redis, keys, cluster } = database;
  const { owner, seed, visits = 0 } = given;
  const url = checkDestination(given.url, baseUrl);
  const details = { ...DEFAULT_DETAILS, created: nowInSeconds(), ...checkDetails(given) };
  const chosen = given.code === undefined ? undefined : checkCode(given.code);

  for (let attempt = 0; ; attempt++) {
    const code = chosen ?? (seed === undefined ? randomCode() : seededCode(`${attempt} ${seed}`));
    await refuseLoop(database, code, url, baseUrl);
    const other = await describeLinkObstacle(database, `/${code}`);
    if (other) {
      if (!chosen) continue;
      throw new RubricError('conflict', `${other} Choose another code.`);
    }
    const ownerSet = owner ? [keys.userLinks(owner.id)] : [];
    const holder = await createScript(redis, {
      keys: [keys.link(code), keys.linkDetails(code), keys.linkVisits(code), ...(cluster ? [] : ownerSet)],
      args: [code, url, JSON.stringify(detailsFormat.write(details)), visits],
    });
    const existed = holder !== null;
    if (existed && holder !== url) {
      if (!chosen) continue;
      throw taken(code);
    }
    // The owner's set has another slot. A crash just before this leaves a working link that belongs to nobody.
    if (cluster && owner && !existed) await redis.sadd(keys.userLinks(owner.id), code);
    return { link: { code, url, ...details, visits, owner: owner?.email ?? null }, existed };
  }
}

/** Creates each link by itself, all in one pipeline. What is wrong with one does not stop the others. */
export async function createLinks(database: Database, links: NewLink[]): Promise<Creation[]> {
  const baseUrl = await readBaseUrl(database);
  await forgetLeftClicks(
    database,
    links.flatMap(({ code }) => code?.normalize() ?? []),
  );
  const creations = await Promise.all(
    links.map((link) =>
      create(database, link, baseUrl).catch((error: unknown) => {
        if (error instanceof RubricError && ['bad-input', 'conflict'].includes(error.code)) return { error };
        throw error;
      }),
    ),
  );
  const made = creations.flatMap((one, at) =>
    'link' in one && !one.existed ? { ...one, given: links[at] } : [],
  );
  // A link that was deleted by hand stays in its owner's set, which must not give them the next one of that name.
  const chosen = made.filter(({ given }) => given?.code !== undefined);
  await disown(database, new Map(chosen.map(({ link, given }) => [link.code, given?.owner])));
  noteInCatalogue(database, (known) => made.forEach(({ link }) => known.set(link.code, link)));
  return creations;
}

/** Creates a link that a user has asked for themselves. Operators are not held to the limit. */
export async function createOwnLink(database: Database, owner: User, link: NewLink): Promise<OwnedLink> {
  if ((await database.redis.scard(database.keys.userLinks(owner.id))) >= MOST_LINKS_PER_USER)
    throw new RubricError(
      'conflict',
      `A user can make ${MOST_LINKS_PER_USER.toLocaleString('en')} links. Delete some first.`,
    );
  return createLink(database, { ...link, owner });
}

export async function createLink(database: Database, link: NewLink): Promise<OwnedLink> {
  const [creation] = (await createLinks(database, [link])) as [Creation];
  if ('error' in creation) throw creation.error;
  if (creation.existed) throw taken(creation.link.code);
  return creation.link;
}
