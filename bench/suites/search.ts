import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { batches } from '../../common/batches';
import { readArticles } from '../../main/articles/read-articles';
import { indexKey, PUBLISHED_POSTS } from '../../main/articles/shelves';
import { openDatabase, type Database } from '../../main/redis/database';
import { readMembers } from '../../main/redis/scores';
import { highest } from '../../main/search/highest';
import { createLiveIndex } from '../../main/search/live-index';
import { createPublicSearch } from '../../main/search/public-search';
import { shownText } from '../../main/search/shown-text';
import { parseTerms } from '../../main/search/terms';
import { wordsOf } from '../../main/search/words';
import { putArticle } from '../../test/support/articles';
import { startRedis } from '../../test/support/redis-server';
import { generateArticles } from '../articles/generate';
import { loadPeer } from '../peers';
import { slowestCommand } from '../slowlog';
import { elapsedMs, milliseconds, withinLimit, type Row, type Run, type Suite } from '../suite';

const WORDS = 800;
const SEARCHES = 200;
const PAGE = { offset: 0, limit: 10 };
const TWO_FRAMES_MS = 33;

type MiniSearch = new (options: object) => {
  add: (article: object) => void;
  search: (typed: string, options: object) => unknown[];
};

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

/** Of the heap and of typed arrays, after collecting garbage. */
async function megabytesInUse(): Promise<number> {
  collectGarbage();
  await sleep(200);
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

/** The time that only the slowest 5% of the searches exceed. */
async function slowMs(searches: string[], search: (typed: string) => unknown): Promise<number> {
  const times: number[] = [];
  for (const typed of searches) times.push(await elapsedMs(() => search(typed)));
  return times.sort((left, right) => left - right)[Math.floor(times.length * 0.95)] ?? NaN;
}

async function* textsOf(database: Database, ids: string[]) {
  for (const batch of batches(ids, 100))
    for (const article of await readArticles(database, batch))
      if (article) yield { id: article.id, title: article.title, text: await shownText(article.body) };
}

/** Two neighbouring words from an article, so that common words are searched for as often as they are written. */
async function pickSearches(database: Database, ids: string[], { random }: Run): Promise<string[]> {
  const searches: string[] = [];
  for await (const { text } of textsOf(
    database,
    Array.from({ length: SEARCHES }, () => random.pick(ids)),
  )) {
    const words = wordsOf(text.replaceAll('\n', ' '));
    const at = random.integer(0, words.length - 2);
    searches.push(words.slice(at, at + 2).join(' '));
  }
  return searches;
}

/** The index alone against MiniSearch, which is given whole words only, its quickest way. */
async function* againstMiniSearch(
  database: Database,
  ids: string[],
  searches: string[],
): AsyncGenerator<Row> {
  const Peer = loadPeer('minisearch') as MiniSearch;
  const atStart = await megabytesInUse();
  const live = createLiveIndex(database, [PUBLISHED_POSTS]);
  await live.catchUp();
  const ourMegabytes = (await megabytesInUse()) - atStart;
  const peer = new Peer({ fields: ['title', 'text'] });
  for await (const article of textsOf(database, ids)) peer.add(article);
  const theirMegabytes = (await megabytesInUse()) - atStart - ourMegabytes;

  const theirs = await slowMs(searches, (typed) =>
    peer.search(typed, { combineWith: 'AND', boost: { title: 3 } }),
  );
  const ours = await slowMs(searches, (typed) => {
    const { items, scores } = live.index.search(parseTerms(typed));
    return highest(scores, (place) => items[place]?.id ?? '', PAGE.limit);
  });
  yield {
    name: 'Search: the index, slowest 5%',
    measured: milliseconds(ours),
    baseline: `MiniSearch ${milliseconds(theirs)}`,
    ratio: theirs / ours,
    target: 3,
  };
  yield {
    name: 'Search: memory of the index',
    measured: `${ourMegabytes.toFixed(1)} MB`,
    baseline: `MiniSearch ${theirMegabytes.toFixed(1)} MB`,
    ratio: theirMegabytes / ourMegabytes,
    target: 4,
  };
}

export const suite: Suite = async function* (run) {
  const server = await startRedis();
  const database = await openDatabase({ url: server.url });
  try {
    await generateArticles(database, run.random, 10_000 * run.scale, WORDS);
    const ids = await readMembers(database.redis, indexKey(database.keys, PUBLISHED_POSTS, 'date'));
    const searches = await pickSearches(database, ids, run);

    const atStart = await megabytesInUse();
    const site = createPublicSearch(database);
    const stalls = monitorEventLoopDelay({ resolution: 1 });
    stalls.enable();
    const buildMs = await elapsedMs(async () => {
      while (!(await site.catchUp()));
    });
    stalls.disable();
    yield withinLimit('Search: building the index', buildMs / 1000, 10 * run.scale, 's');
    yield withinLimit('Search: longest stall while building', stalls.max / 1e6, 50, 'ms');
    yield withinLimit('Search: memory on the server', (await megabytesInUse()) - atStart, 400, 'MB');

    async function ask(words: string, expression = '') {
      await site.catchUp();
      return (await site.find({ words, expression }, PAGE)).articles;
    }
    const rows: Row[] = [];
    const kinds = {
      words: (typed: string) => ask(typed),
      'a phrase': (typed: string) => ask(`"${typed}"`),
      'words under a tag': (typed: string) => ask(typed, 'tag3'),
    };
    yield await slowestCommand(server, 'Search', async () => {
      for (const [kind, search] of Object.entries(kinds)) {
        const name = `Search: a reader's page for ${kind}, slowest 5%`;
        rows.push(withinLimit(name, await slowMs(searches, search), TWO_FRAMES_MS, 'ms'));
      }
    });
    yield* rows;

    await putArticle(database, { id: run.random.pick(ids), body: '<p>Quixotic</p>' });
    const editMs = await elapsedMs(async () => {
      while ((await ask('quixotic')).length === 0);
    });
    yield withinLimit('Search: from an edit until it is found', editMs, 1000, 'ms');

    // At ten times the size, MiniSearch would need gigabytes.
    if (run.scale <= 1) yield* againstMiniSearch(database, ids, searches);
  } finally {
    await database.close();
    await server.stop();
  }
};
