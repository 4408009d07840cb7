// The faults that show in one key, or in one key and the link that it belongs to.
import { counted } from '../../../common/counted';
import type { Database } from '../../redis/database';
import type { Keys } from '../../redis/keys';
import { isSiteName } from '../../../common/site-name';
import { readSite } from '../../traffic/sites';
import { SECONDS } from '../../traffic/windows';
import { storedType, type Declared } from '../key-names';
import { isHyperLogLog } from '../slices';
import { hasType, isAbsent, setAside, type Fault } from './fault';

/** A key of the database that one of Rubric's declarations names. */
export interface OwnKey {
  key: string;
  shape: Declared;
  parts: string[];
  type: string;
  expires: boolean;
}

const TYPE_NAMES: Partial<Record<string, string>> = { zset: 'sorted set', hyperloglog: 'HyperLogLog' };
const typeName = (type: string) => TYPE_NAMES[type] ?? type;

/** Hashes that are salted and slow, whichever program wrote them. */
const STRONG_HASH =
  /^(\$(scrypt|argon2(id|i|d)|2[aby]|7|y|pbkdf2[\w-]*)\$|(scrypt|pbkdf2\w*|argon2|bcrypt\w*)[$:])/;

/** Minutes for keys that block or mislead while they last. Any other key gets the longest retention. */
const BRIEF_LIVES: Partial<Record<keyof Keys, number>> = {
  articleComputedTags: 1,
  articleScheduler: 1,
  signInAttempts: 15,
  trafficMinutely: 120,
};
const LONG_LIFE_DAYS = 400;

async function wrongType(database: Database, own: OwnKey): Promise<Fault | undefined> {
  const { key, shape, type } = own;
  // Names such as `user:7` or `media:7` are as likely to be another program's, whose keys must stay where they are.
  const repair = /^(article|link)/.test(shape.name) ? setAside(key) : undefined;
  const fault = (message: string, ...evidence: Fault['evidence']): Fault => ({
    ...{ kind: 'wrong-type', key, repair, evidence: [hasType(key, type), ...evidence] },
    message: repair ? message : `${message} If it is not another program's, rename or delete it.`,
  });

  if (type !== storedType(shape)) return fault(`It is a ${typeName(type)}, not a ${typeName(shape.type)}.`);
  const isCounter = shape.name === 'linkVisits';
  if (!isCounter && (shape.type !== 'hyperloglog' || (await isHyperLogLog(database, key)))) return undefined;
  const start = await database.redis.getrangeBuffer(key, 0, 20);
  if (isCounter && /^(0|[1-9]\d{0,17})$/.test(String(start))) return undefined;
  return fault(`It is text, not a ${isCounter ? 'count' : 'HyperLogLog'}.`, [
    ['GETRANGE', key, 0, 20],
    start,
  ]);
}

async function orphanStatistics(
  { redis, keys }: Database,
  { key, shape, parts }: OwnKey,
): Promise<Fault | undefined> {
  const [code = ''] = parts;
  if (!/^link./.test(shape.name) || (await redis.exists(keys.link(code)))) return undefined;
  return {
    kind: 'orphan-statistics',
    key,
    message: `There is no link /${code}.`,
    evidence: [isAbsent(keys.link(code)), [['EXISTS', key], 1]],
    // Details hold a title that someone wrote.
    repair:
      shape.name === 'linkDetails'
        ? setAside(key)
        : { plan: 'Delete these figures.', writes: [['UNLINK', key]] },
  };
}

async function lifeOf(database: Database, { shape, parts }: OwnKey): Promise<[number, keyof typeof SECONDS]> {
  const minutes = BRIEF_LIVES[shape.name];
  if (minutes) return [minutes, 'minute'];
  const [name = '', stamp = ''] = parts;
  if (!shape.name.startsWith('traffic') || !isSiteName(name)) return [LONG_LIFE_DAYS, 'day'];
  const site = await readSite(database, name);
  return stamp.split(':').length > 3 ? [site.keepHours, 'hour'] : [site.keepDays, 'day'];
}

/** What the members of Rubric's sorted sets look like, where their names are ones that other programs use too. */
const MEMBERS: Partial<Record<keyof Keys, RegExp>> = {
  trafficHourly: /^(\/|https?:)/,
  trafficDaily: /^(\/|https?:)/,
  userTokens: /^[\da-f]{64}$/,
};

/** `sales:daily:2026:01:31` has the name and the type of a traffic window, and must not be made to expire. */
async function looksForeign({ redis, keys }: Database, { key, shape, parts: [site = ''] }: OwnKey) {
  const form = MEMBERS[shape.name];
  if (!form || (await redis.zrange(key, 0, '9')).every((member) => form.test(member))) return false;
  return !shape.base || !(await redis.hexists(keys.trafficSites(), site));
}

async function missingExpiry(database: Database, own: OwnKey): Promise<Fault | undefined> {
  const { key, shape, expires } = own;
  if (!shape.expires || expires) return undefined;
  const fault: Fault = {
    kind: 'missing-expiry',
    key,
    message: 'It has no expiry, so it would stay for ever.',
    evidence: [[['PTTL', key], -1]],
  };
  if (await looksForeign(database, own))
    return { ...fault, message: `${fault.message} Its members suggest that it is another program's.` };
  const [amount, unit] = await lifeOf(database, own);
  return {
    ...fault,
    repair: {
      plan: `Let it expire in ${counted(amount, unit)}.`,
      writes: [['EXPIRE', key, amount * SECONDS[unit]]],
    },
  };
}

async function weakPassword({ redis }: Database, { key, shape }: OwnKey): Promise<Fault | undefined> {
  if (shape.name !== 'user') return undefined;
  const password = await redis.hget(key, 'password');
  if (!password || STRONG_HASH.test(password)) return undefined;
  const form = /^[\da-f]{32,128}$/i.test(password) ? 'a fast digest such as SHA-1' : 'in no known safe form';
  return {
    kind: 'weak-password',
    key,
    message: `The password is ${form}, so a leak would reveal it. Give this user a new one under Accounts.`,
    evidence: [[['HGET', key, 'password'], password]],
  };
}

/** A key's gravest fault. Any other shows once that one is repaired. */
export async function faultOfKey(database: Database, own: OwnKey): Promise<Fault | undefined> {
  return (
    (await wrongType(database, own)) ??
    (await orphanStatistics(database, own)) ??
    (await missingExpiry(database, own)) ??
    (await weakPassword(database, own))
  );
}

export async function* danglingCodes({ redis, keys }: Database, key: string): AsyncGenerator<Fault[]> {
  let cursor = '0';
  do {
    const [next, codes] = await redis.sscan(key, cursor, 'COUNT', 1000);
    const found = await Promise.all(codes.map((code) => redis.exists(keys.link(code))));
    yield codes
      .filter((_, index) => !found[index])
      .map((code) => ({
        kind: 'dangling-code',
        key,
        message: `It lists the code ${code}, which has no link.`,
        evidence: [isAbsent(keys.link(code)), [['SISMEMBER', key, code], 1]],
        // Another program's `user:7:urls` is likely to hold whole addresses.
        repair: /[:/]|\.\p{L}/u.test(code)
          ? undefined
          : { plan: 'Remove the code from the set.', writes: [['SREM', key, code]] },
      }));
    cursor = next;
  } while (cursor !== '0');
}
