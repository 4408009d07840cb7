import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { batches } from '../../common/batches';
import { indexKey, PUBLISHED_POSTS } from '../../main/articles/shelves';
import { listTags } from '../../main/articles/tags';
import { sampleAddress } from '../../main/links/sample';
import { openDatabase, type Database } from '../../main/redis/database';
import { readMembers } from '../../main/redis/scores';
import { scoreMembers } from '../../main/redis/top-k';
import { saveSiteSettings } from '../../main/site-settings';
import { putArticle } from '../../test/support/articles';
import { startRedis } from '../../test/support/redis-server';
import { scratchFile } from '../../test/support/scratch';
import { BROWSER, serveRubric, visit } from '../../test/support/site';
import { generateArticles } from '../articles/generate';
import { frontPageOnPhone } from '../site/front-page';
import { slowestCommand } from '../slowlog';
import { elapsedMs, median, withinLimit, type Row, type Run, type Suite } from '../suite';
import { requestsPerSecond, wrkScript } from '../wrk';

const WORDS = 800;
const ROUNDS = 3;
const SECONDS = 2;
const CONNECTIONS = 64;
/** Above this many posts, the load is spread over a sample of them. */
const MOST_VISITED = 10_000;

const BARE_SERVER = `
  const stored = JSON.parse(require('node:fs').readFileSync(process.argv[1], 'utf8'));
  const pages = new Map(stored.map(([path, headers, body]) => [path, [Object.entries(headers).flat(), Buffer.from(body)]]));
  const server = require('node:http').createServer((request, response) => {
    const [headers, body] = pages.get(request.url);
    response.writeHead(200, headers).end(body);
  });
  server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

const perSecond = (rate: number) => `${Math.round(rate).toLocaleString('en')}/s`;

/** Readers from many addresses. Each page is as likely as any other, which is the worst case for a cache. */
const readersOf = (paths: string[], { random }: Run) =>
  wrkScript(
    Array.from({ length: 100_000 }, () => ({
      path: random.pick(paths),
      headers: { 'User-Agent': BROWSER, 'X-Forwarded-For': sampleAddress(random) },
    })),
  );

/** Rubric against a bare node:http server that holds the same headers and bodies in memory, in turns. */
async function againstBare(name: string, url: string, paths: string[], script: string): Promise<Row> {
  const pages = [];
  for (const batch of batches(paths, CONNECTIONS)) {
    const replies = await Promise.all(batch.map((path) => visit(url + path)));
    pages.push(...replies.map(({ headers, body }, at) => [batch[at], headers, body]));
  }
  const bare = spawn(process.execPath, ['-e', BARE_SERVER, scratchFile('pages.json', JSON.stringify(pages))]);
  const rates = { rubric: [] as number[], bare: [] as number[] };
  try {
    const bareUrl = String(await once(bare.stdout, 'data')).trim();
    for (const address of [url, bareUrl]) await requestsPerSecond(address, script, 1);
    for (let round = 0; round < ROUNDS; round++) {
      rates.bare.push(await requestsPerSecond(bareUrl, script, SECONDS));
      rates.rubric.push(await requestsPerSecond(url, script, SECONDS));
    }
  } finally {
    bare.kill();
  }
  const ours = median(rates.rubric);
  const theirs = median(rates.bare);
  return {
    name,
    measured: perSecond(ours),
    baseline: `bare node:http ${perSecond(theirs)}`,
    ratio: ours / theirs,
    target: 0.2,
  };
}

/** The longest wait, under load, from a write to the page that shows it. Each write follows a fresh read. */
async function editDelay(page: string, script: string, write: (text: string) => Promise<unknown>) {
  const load = requestsPerSecond(new URL(page).origin, script, 3);
  const delays = [];
  for (let edit = 0; edit < 4; edit++) {
    const text = `<p>Edit ${performance.now()}</p>`;
    await visit(page);
    await write(text);
    delays.push(
      await elapsedMs(async () => {
        for (let tries = 0; tries < 1000 && !(await visit(page)).body.includes(text); tries++)
          await sleep(10);
      }),
    );
  }
  await load;
  return Math.max(...delays);
}

async function sumViews({ redis, keys }: Database, ids: string[]) {
  const sets = [{ key: indexKey(keys, PUBLISHED_POSTS, 'views'), weight: 1 }];
  return (await scoreMembers(redis, { sets, combine: 'union' }, ids)).reduce(
    (sum, { score }) => sum + score,
    0,
  );
}

/** The widest searches that a visitor may send, all different, at once. */
function searchWidely(url: string, names: string[], { random }: Run) {
  const searches = Array.from({ length: 30 }, (_, at) => {
    const tags = Array.from(
      { length: 10 },
      () => `${at % 2 ? 'NOT ' : ''}${random.pick(names.slice(0, 20))}`,
    );
    const query = {
      tags: tags.join(at % 3 ? ' OR ' : ' AND '),
      sort: random.pick(['rank', 'likes']),
      page: '100',
    };
    return visit(`${url}/search?${new URLSearchParams(query).toString()}`);
  });
  return Promise.all(searches);
}

export const suite: Suite = async function* (run) {
  if (run.scale === 1) yield* frontPageOnPhone();
  const redis = await startRedis();
  const database = await openDatabase({ url: redis.url });
  const server = await serveRubric(redis.url, ['--trust-proxy', '127.0.0.1']);
  try {
    const { url } = server;
    await generateArticles(database, run.random, 10_000 * run.scale, WORDS);
    await saveSiteSettings(database, { title: 'Benchmark', baseUrl: 'https://example.com' });
    const ids = await readMembers(database.redis, indexKey(database.keys, PUBLISHED_POSTS, 'date'));
    const viewsBefore = await sumViews(database, ids);
    const posts = ids.slice(0, MOST_VISITED).map((id) => `/posts/${id}`);
    const names = (await listTags(database)).map(({ name }) => name);
    const tags = names.map((tag) => `/tags/${tag}`);
    const readers = readersOf(posts, run);

    yield await againstBare(
      `Article pages, over ${posts.length.toLocaleString('en')} posts`,
      url,
      posts,
      readers,
    );
    yield await againstBare(`Tag pages, over ${tags.length} tags`, url, tags, readersOf(tags, run));

    const [id = ''] = ids;
    const writers = {
      Rubric: (body: string) => putArticle(database, { id, body }),
      'a plain SET': (body: string) => database.redis.set(database.keys.articleContent(id), body),
    };
    for (const [writer, write] of Object.entries(writers))
      yield withinLimit(
        `An edit by ${writer} shows under load`,
        await editDelay(`${url}/posts/${id}`, readers, write),
        1000,
        'ms',
      );
    yield await slowestCommand(redis, 'Readers, wide searches and the sitemap', () =>
      Promise.all([
        requestsPerSecond(url, readers, SECONDS),
        searchWidely(url, names, run),
        visit(`${url}/sitemap.xml?page=1`),
      ]),
    );

    // wrk does not count the replies that are on their way when it stops, so the server's own count is used.
    const served = Number((await server.stop()).log.at(-1)?.articles);
    const recorded = (await sumViews(database, ids)) - viewsBefore;
    yield {
      name: 'Views recorded',
      measured: recorded.toLocaleString('en'),
      baseline: `served ${served.toLocaleString('en')}`,
      ratio: Math.min(recorded / served, served / recorded),
      target: 1,
    };
  } finally {
    await server.stop();
    await database.close();
    await redis.stop();
  }
};
