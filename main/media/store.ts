import { z } from 'zod';
import { isMediaName } from '../../common/media';
import { defineFormat } from '../../common/stored-format';
import { nowInSeconds } from '../../common/days';
import { unlessWrongType } from '../articles/header';
import type { Database } from '../redis/database';
import { scanKeys } from '../redis/scan';
import { digestOf } from './identify';
import type { PreparedFile } from './prepare';

const detailsSchema = z.object({
  fileName: z.string(),
  /** In epoch seconds. */
  added: z.number(),
  width: z.number().optional(),
  height: z.number().optional(),
  /** Of the file and its forms together. */
  bytes: z.number(),
  forms: z.array(z.string()),
  /** Of the file as it may be served. The key may hold other bytes: 0.1.0 stored a picture as it came. */
  sha256: z.string(),
});

export type MediaDetails = z.infer<typeof detailsSchema>;

export const detailsFormat = defineFormat({ name: 'The description of the file', schema: detailsSchema });

/** Copying this much for a reply holds Redis for a few milliseconds. */
const SLICE_BYTES = 4_000_000;

export async function listMediaNames(database: Database): Promise<string[]> {
  const names = new Set<string>();
  for await (const keys of scanKeys(database, database.keys.media.glob, 'string'))
    for (const name of keys.flatMap((key) => database.keys.media.parse(key) ?? [])) names.add(name);
  return [...names].filter(isMediaName).sort();
}

export const isStored = async ({ redis, keys }: Database, name: string) =>
  (await redis.exists(keys.media(name))) === 1;

/** `undefined` for a file that is not prepared yet. */
export async function readDetails({ redis, keys }: Database, name: string) {
  const json = await redis.hget(keys.mediaForms(name), 'details').catch(unlessWrongType);
  return json ? detailsFormat.readJson(json) : undefined;
}

/** Each name with its details. Files that are not prepared yet are left out. */
export async function readPictures(database: Database, names: string[]): Promise<[string, MediaDetails][]> {
  const readings = await Promise.all(names.map((name) => readDetails(database, name)));
  return names.flatMap((name, at) => {
    const details = readings[at]?.value;
    return details ? [[name, details]] : [];
  });
}

/** What the file's key holds. That is not for readers: they get it through `readServable`. */
export async function readStoredBytes({ redis, keys }: Database, name: string): Promise<Buffer | undefined> {
  const slices: Buffer[] = [];
  do {
    const start = slices.length * SLICE_BYTES;
    slices.push(await redis.getrangeBuffer(keys.media(name), start, start + SLICE_BYTES - 1));
  } while (slices.at(-1)?.length === SLICE_BYTES);
  const bytes = Buffer.concat(slices);
  return bytes.length > 0 ? bytes : undefined;
}

export const readForm = async ({ redis, keys }: Database, name: string, form: string) =>
  (await redis.hgetBuffer(keys.mediaForms(name), form).catch(unlessWrongType)) ?? undefined;

/** `stored` is what the file's key holds. If those are other bytes, the clean ones are kept as the form `full`. */
export async function storeForms(
  { redis, keys }: Database,
  name: string,
  prepared: PreparedFile,
  stored: Buffer,
) {
  const { full, width, height, fileName } = prepared;
  const forms = stored.equals(full) ? prepared.forms : { ...prepared.forms, full };
  const details: MediaDetails = {
    fileName,
    added: prepared.added ?? nowInSeconds(),
    width,
    height,
    bytes: Object.values(forms).reduce((sum, form) => sum + form.length, stored.length),
    forms: Object.keys(prepared.forms),
    sha256: digestOf(full),
  };
  await redis.hset(keys.mediaForms(name), {
    ...forms,
    details: JSON.stringify(detailsFormat.write(details)),
  });
}

/** Stores what the server lacks of a file, also after an attempt that was cut off. `prepare` is called only then. */
export async function ensureMedia(
  database: Database,
  name: string,
  prepare: () => Promise<PreparedFile | undefined>,
) {
  const { redis, keys } = database;
  const [isThere, details] = await Promise.all([isStored(database, name), readDetails(database, name)]);
  if (isThere && details) return;
  const prepared = await prepare();
  if (!prepared) return;
  const isNew = !isThere && (await redis.set(keys.media(name), prepared.full, 'NX'));
  const stored = isNew ? prepared.full : await readStoredBytes(database, name);
  if (stored) await storeForms(database, name, prepared, stored);
}

/** The forms go first: a file that is left without them is prepared again, and forms alone would never be found. */
export async function removeMedia({ redis, keys }: Database, name: string): Promise<void> {
  await redis.unlink(keys.mediaForms(name));
  await redis.unlink(keys.media(name));
}
