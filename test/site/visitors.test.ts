import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { readComments } from '../../main/articles/comments';
import { readEngagement } from '../../main/articles/engagement/read-engagement';
import { migrate } from '../../main/migrations';
import { scanKeys } from '../../main/redis/scan';
import { unattended } from '../../main/task';
import { putArticle } from '../support/articles';
import { serveBlog } from '../support/blog';
import { rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { scratchFile } from '../support/scratch';
import { serveRubric } from '../support/site';

const fixture = useDatabase();
const PATH = '/posts/a';
const COMMENT = { action: 'comment', author: 'Reader', text: 'Hello' };

async function allKeys() {
  const found: string[] = [];
  for await (const batch of scanKeys(fixture.database, '*')) found.push(...batch);
  return found;
}

test('what knows a liker or commenter again expires, and is in no backup', async () => {
  const { redis, keys } = fixture.database;
  await putArticle(fixture.database, { id: 'a', title: 'A' });
  const { post, close } = await serveBlog(fixture.database);
  await post(PATH, { action: 'like' });
  await post(PATH, COMMENT);
  const marks = (await allKeys()).filter((key) => /:(sent|comment_attempts):/.test(key));
  expect(marks).toHaveLength(3);
  for (const mark of marks) expect(await redis.ttl(mark)).toBeGreaterThan(0);

  // The same words from the same address get another id, once the first are forgotten.
  await redis.del(marks);
  await post(PATH, COMMENT);
  await post(PATH, { action: 'like' });
  expect(await readComments(fixture.database, 'a')).toHaveLength(2);
  await close();

  const file = `${scratchFile('note', '')}.gz`;
  await rubricJson(['backup', file], fixture);
  const backup = gunzipSync(readFileSync(file)).toString();
  expect(backup).toContain('Hello');
  for (const secret of [...marks.map((mark) => mark.slice(-16)), await redis.get(keys.visitorSecret())])
    expect(backup).not.toContain(secret);
});

test('the likers of 0.1.0 and the secret behind its comment ids are deleted, and counts and comments stay', async () => {
  const { database } = fixture;
  const { redis, keys } = database;
  const secret = 'ab'.repeat(32);
  const id = createHmac('sha256', secret).update('192.0.2.1').digest('hex').slice(0, 16);
  const comments = [{ id, author: 'Reader', email: '', date: 1, text: 'Hello', approved: true }];
  await putArticle(database, { id: 'a', title: 'A' }, { comments, counts: { likes: 1 } });
  await redis.set(keys.siteSecret(), secret);
  await redis.sadd(keys.articleLikers('a'), id);
  // So far nothing shows that the secret is not another program's.
  await migrate(database, unattended);
  expect(await redis.get(keys.siteSecret())).toBe(secret);

  await redis.hset(keys.siteSettings(), { version: 1, countedAs: 'blog' });
  await migrate(database, unattended);
  expect((await allKeys()).filter((key) => /secret|likers/.test(key))).toEqual([]);
  expect(await readEngagement(database, 'a')).toMatchObject({ likes: 1, comments: 1 });
  expect(await readComments(database, 'a')).toMatchObject(comments);
});

test.each([
  ['as themselves by default', [], 8, 303],
  ['as one with --trust-proxy none', ['--trust-proxy', 'none'], 1, 429],
])('readers behind a proxy on this machine count %s', async (_, options, likes, lastStatus) => {
  await putArticle(fixture.database, { id: 'a', title: 'A' });
  const server = await serveRubric(fixture.url, options);
  onTestFinished(async () => void (await server.stop()));
  let status;
  for (let reader = 1; reader <= 8; reader++) {
    for (const form of [{ action: 'like' }, { ...COMMENT, text: `No. ${reader}` }]) {
      const headers = { 'x-forwarded-for': `192.0.2.${reader}` };
      const body = new URLSearchParams(form);
      status = (await fetch(server.url + PATH, { method: 'POST', redirect: 'manual', headers, body })).status;
    }
  }
  expect([(await readEngagement(fixture.database, 'a')).likes, status]).toEqual([likes, lastStatus]);
});
