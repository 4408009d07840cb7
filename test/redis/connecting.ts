import { expect, onTestFinished } from 'vitest';
import { toRubricError } from '../../main/failures';
import { createLink } from '../../main/links/create';
import { readLinks } from '../../main/links/link';
import { openDatabase } from '../../main/redis/database';
import { putArticle, titlesOf } from '../support/articles';

/** Stops it when the test ends. */
export function stopping(server) {
  onTestFinished(() => server.stop());
  return server;
}

export async function opened(settings) {
  const database = await openDatabase(settings);
  onTestFinished(database.close);
  return database;
}

export const failureOf = (settings) =>
  opened(settings).then(() => expect.unreachable('It connected.'), toRubricError);

/** A body of many packets, and links enough to reach every shard. */
export async function expectWorking(database) {
  const body = `<p>${'word '.repeat(600_000)}</p>`;
  expect((await putArticle(database, { id: 'long', title: 'Long', body })).body === body).toBe(true);
  expect(await titlesOf(database)).toEqual(['Long']);
  const links = await Promise.all(
    Array.from({ length: 20 }, (_, at) => createLink(database, { url: `https://example.org/${at}` })),
  );
  expect(
    await readLinks(
      database,
      links.map(({ code }) => code),
    ),
  ).toMatchObject(links.map(({ url }) => ({ url })));
}
