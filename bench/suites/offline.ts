import { DEFAULT_QUERY } from '../../common/article-query';
import { browsePage } from '../../main/offline/browse';
import { openWorkspace } from '../../main/offline/workspace';
import { openDatabase, type Database } from '../../main/redis/database';
import { shownText } from '../../main/search/shown-text';
import { wordsOf } from '../../main/search/words';
import { putArticle } from '../../test/support/articles';
import { startLossyProxy } from '../../test/support/lossy-proxy';
import { startRedis } from '../../test/support/redis-server';
import { scratchFolder } from '../../test/support/scratch';
import { generateArticles, prose, vocabulary } from '../articles/generate';
import { slowestCommand } from '../slowlog';
import { elapsedMs, median, withinLimit, type Suite } from '../suite';

const TWO_FRAMES_MS = 33;
const WORDS = 800;
const CHANGED = 10;

const kilobytes = (bytes: number) => `${Math.round(bytes / 1000).toLocaleString('en')} KB`;

export const suite: Suite = async function* ({ scale, random }) {
  const server = await startRedis();
  const proxy = await startLossyProxy(server.port);
  const direct = await openDatabase({ url: server.url });
  const proxied = await openDatabase({ url: proxy.url });
  let connected: Database | undefined = proxied;
  await generateArticles(direct, random, 10_000 * scale, WORDS);
  const workspace = await openWorkspace({
    dataFolder: scratchFolder(),
    server: 'bench',
    database: () => connected,
    onChange: () => undefined,
  });

  try {
    yield await slowestCommand(server, 'Offline: filling and comparing the mirror', async () => {
      await workspace.sync.follow();
      await workspace.sync.sweep();
      await workspace.sync.sweep();
    });
    const filled = proxy.transferred();
    connected = undefined;

    const entries = await workspace.entries();
    const catalogue = await workspace.catalogue();
    await catalogue.catchUp();
    async function word() {
      const article = await catalogue.read(random.pick(entries).header.id);
      return random.pick(wordsOf((await shownText(article?.body ?? '')).replaceAll('\n', ' ')));
    }
    const ask = (expression: string, search: string) =>
      elapsedMs(() =>
        browsePage(
          workspace,
          { query: { ...DEFAULT_QUERY, expression }, search, bestFirst: true },
          { offset: 0, limit: 100 },
        ),
      );
    const searches: number[] = [];
    const queries: number[] = [];
    for (let round = 0; round < 40; round++) {
      searches.push(await ask('', round % 2 ? await word() : `${await word()} ${await word()}`));
      queries.push(
        await ask(
          `(tag${random.integer(1, 5)} AND tag${random.integer(1, 9)}) OR tag${random.integer(1, 9)}`,
          '',
        ),
      );
    }
    yield withinLimit('Offline: search in titles and bodies', median(searches), TWO_FRAMES_MS, 'ms');
    yield withinLimit('Offline: the slowest of those searches', Math.max(...searches), TWO_FRAMES_MS, 'ms');
    yield withinLimit('Offline: tag query', median(queries), TWO_FRAMES_MS, 'ms');

    const newWord = vocabulary(random);
    for (const { header } of entries.slice(0, CHANGED))
      await putArticle(direct, { id: header.id, body: prose(newWord, WORDS) });
    connected = proxied;
    await workspace.sync.follow();
    const moved = proxy.transferred() - filled;
    yield {
      name: `Offline: reconnecting after ${CHANGED} articles changed`,
      measured: kilobytes(moved),
      baseline: `the first fill ${kilobytes(filled)}`,
      ratio: filled / moved,
    };
  } finally {
    await workspace.close();
    await Promise.all([direct.close(), proxied.close(), proxy.close()]);
    await server.stop();
  }
};
