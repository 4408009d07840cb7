import { BLANK_ARTICLE } from '../../common/article';
import { batches } from '../../common/batches';
import { byteSize } from '../../common/byte-size';
import { writeArticle } from '../../main/articles/write-article';
import { startClickRecorder } from '../../main/links/clicks';
import { createLinks } from '../../main/links/create';
import { sampleAddress, sampleHeaders } from '../../main/links/sample';
import { openDatabase, type Database } from '../../main/redis/database';
import { keyShapes } from '../../main/redis/keys';
import { scanKeys } from '../../main/redis/scan';
import { startRecorder } from '../../main/traffic/recorder';
import { plausibleRequests } from '../../main/traffic/sample';
import { startRedis } from '../../test/support/redis-server';
import { prose, vocabulary } from '../articles/generate';
import type { Row, Suite } from '../suite';

const DAY_SECONDS = 86_400;

/** The keys that `fill` writes, weighed whole by Redis and shared among `count` things. */
async function weigh(
  name: string,
  count: number,
  fill: (database: Database) => Promise<unknown>,
): Promise<Row> {
  const server = await startRedis();
  const database = await openDatabase(server);
  const names = Object.keys(keyShapes) as (keyof typeof keyShapes)[];
  const further = names.filter((shape) => !('base' in keyShapes[shape])).map((shape) => database.keys[shape]);
  let all = 0;
  let base = 0;
  try {
    await fill(database);
    for await (const keys of scanKeys(database, '*')) {
      const sizes = await Promise.all(keys.map((key) => database.redis.memory('USAGE', key, 'SAMPLES', 0)));
      keys.forEach((key, at) => {
        all += Number(sizes[at]);
        if (!further.some(({ parse }) => parse(key))) base += Number(sizes[at]);
      });
    }
  } finally {
    await database.close();
    await server.stop();
  }
  const each = (bytes: number) => byteSize(Math.round(bytes / count));
  return {
    name: `Redis memory: ${name}`,
    measured: each(all),
    baseline: `base keys alone ${each(base)}`,
    ratio: base / all,
  };
}

export const suite: Suite = async function* ({ scale, random }) {
  const numbers = (count: number) => [...Array(count).keys()];
  const tag = random.zipf(numbers(200).map((rank) => `tag${rank}`));
  const word = vocabulary(random);
  const words = (count: number) => Array.from({ length: count }, word).join(' ');

  const today = Math.floor(Date.now() / 1000 / DAY_SECONDS);

  const articles = 2000 * scale;
  yield weigh('an article of 1,000 words', articles, async (database) => {
    for (const id of numbers(articles)) {
      const text = { title: words(6), body: prose(word, 1000), tags: [tag(), tag(), tag()] };
      const fields = { ...BLANK_ARTICLE, ...text, status: 'published' as const };
      await writeArticle(database, { id: String(id).padStart(36, '0'), before: undefined, fields });
    }
  });

  async function addLinks(database: Database, count: number) {
    const draft = () => ({ url: `https://example.org/${words(8).replaceAll(' ', '-')}`, title: words(4) });
    const made = [];
    for (const batch of batches(numbers(count), 500))
      made.push(...(await createLinks(database, batch.map(draft))));
    return made.flatMap((creation) => ('link' in creation ? creation.link : []));
  }
  yield weigh('a link', 20_000 * scale, (database) => addLinks(database, 20_000 * scale));

  const links = 100 * scale;
  const days = 30;
  const headers = sampleHeaders(random);
  yield weigh("a link's day of 20 clicks", links * days, async (database) => {
    const recorder = startClickRecorder(database);
    for (const link of await addLinks(database, links)) {
      for (const click of numbers(20 * days)) {
        const visit = { method: 'GET', client: sampleAddress(random), ...headers() };
        const day = today - 1 - (click % days);
        recorder.record(link, visit, (day + random.next()) * DAY_SECONDS * 1000);
      }
      await recorder.flush();
    }
  });

  const requests = 100_000 * scale;
  async function addDay(database: Database) {
    const paths = numbers(5000).map((rank) => `/posts/${words(4).replaceAll(' ', '-')}-${rank}`);
    const plan = { paths, requests, visitors: requests / 10, days: 1, end: today * DAY_SECONDS };
    const recorder = await startRecorder(database, 'site');
    for (const request of plausibleRequests(random, plan)) recorder.record(request);
    await recorder.flush();
  }
  const day = `a day of ${requests.toLocaleString('en')} requests to 5,000 pages`;
  yield weigh(`${day}, with its hours`, 1, addDay);
  yield weigh(`${day}, once they have expired`, 1, async (database) => {
    await addDay(database);
    for await (const keys of scanKeys(database, '*:????:??:??:??*'))
      await Promise.all(keys.map((key) => database.redis.del(key)));
  });
};
