import { deepStrictEqual } from 'node:assert';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { DEFAULT_QUERY, type Order } from '../../common/article-query';
import { parseExpression } from '../../common/tag-expression';
import { countArticles, findIds } from '../../main/articles/query/find-articles';
import { openDatabase, type Database } from '../../main/redis/database';
import { rubricJson } from '../../test/support/cli';
import { runRecipe } from '../../test/support/recipe';
import { startRedis } from '../../test/support/redis-server';
import { openWindow } from '../../test/support/window';
import { generateArticles } from '../articles/generate';
import { windowStart } from '../articles/window-start';
import { longestTask, scrollThrough } from '../responsiveness';
import { slowestCommand } from '../slowlog';
import { elapsedMs, median, milliseconds, race, type Row, type Suite } from '../suite';

const PAGE = { offset: 0, limit: 20 };
const BY_DATE = DEFAULT_QUERY.order;
const RANKED: Order = { rank: { comments: 25, views: 25, likes: 50 }, scaled: false };
const COMMON = '(tag1 AND tag2) OR tag3';
const RARE = '(tag190 AND tag195) OR tag200';

/** The first page by Rubric and by the recipe, in turns. The recipe's stored sets are dropped outside its time. */
async function againstRecipe(database: Database, expression: string, order: Order, rounds: number) {
  const ours: number[] = [];
  const recipes: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    const recipe = await runRecipe(
      database.redis,
      database.keys,
      parseExpression(expression),
      order,
      PAGE.offset,
      PAGE.limit,
    );
    recipes.push(performance.now() - start);
    await recipe.clear();
    for (let repeat = 0; repeat < 5; repeat++) {
      const before = performance.now();
      const { page } = await findIds(database, { ...DEFAULT_QUERY, expression, order }, PAGE);
      ours.push(performance.now() - before);
      deepStrictEqual(page, recipe.page);
    }
  }
  const time = median(ours);
  const recipe = median(recipes);
  return {
    time,
    recipe,
    row: {
      measured: milliseconds(time),
      baseline: `ZINTERSTORE recipe ${milliseconds(recipe)}`,
      ratio: recipe / time,
    },
  };
}

async function commandLine(url: string): Promise<Row> {
  const ping = `const redis = new (require('ioredis'))('${url}'); redis.ping().then(() => redis.quit())`;
  const { ours, bare } = await race(15, {
    ours: () => rubricJson(['articles', 'tag20'], { url }),
    bare: () => promisify(execFile)(process.execPath, ['-e', ping]),
  });
  return {
    name: 'CLI: a tag query, whole process',
    measured: milliseconds(ours),
    baseline: `Node with ioredis and PING ${milliseconds(bare)}`,
    ratio: bare / ours,
    target: 0.5,
  };
}

export const suite: Suite = async function* ({ scale, random }) {
  const server = await startRedis();
  const database = await openDatabase({ url: server.url });
  const rounds = scale > 1 ? 5 : 31;
  try {
    await generateArticles(database, random, 100_000 * scale, 50);

    yield {
      name: 'Query: first page, common tags',
      ...(await againstRecipe(database, COMMON, BY_DATE, rounds)).row,
      target: 50,
    };
    yield {
      name: 'Query: first page, weighted ranking',
      ...(await againstRecipe(database, '', RANKED, rounds)).row,
      target: 30,
    };
    yield {
      name: 'Query: first page, common tags and weights',
      ...(await againstRecipe(database, COMMON, RANKED, 5)).row,
    };
    const { time, recipe } = await againstRecipe(database, RARE, BY_DATE, 101);
    yield {
      name: 'Query: first page, rare tags',
      measured: milliseconds(time),
      baseline: `recipe ${milliseconds(recipe)} + 1 ms`,
      ratio: (recipe + 1) / time,
      target: 1,
    };

    const expressions = [
      '',
      COMMON,
      RARE,
      'tag1',
      'NOT tag1',
      'tag1 AND NOT tag2',
      'tag1 OR tag2 OR tag3 OR tag4 OR tag5 OR tag6',
      'tag12 OR tag13',
    ];
    yield await slowestCommand(server, 'Query: pages near and far, and totals', async () => {
      for (const query of expressions.flatMap((expression) =>
        [BY_DATE, RANKED].map((order) => ({ ...DEFAULT_QUERY, expression, order })),
      )) {
        for (const offset of [0, 5000]) await findIds(database, query, { ...PAGE, offset });
        await countArticles(database, query);
      }
    });
    const total = await elapsedMs(() => countArticles(database, { ...DEFAULT_QUERY, expression: COMMON }));
    const stored = await elapsedMs(async () =>
      (await runRecipe(database.redis, database.keys, parseExpression(COMMON), BY_DATE, 0, 1)).clear(),
    );
    yield {
      name: 'Query: exact total, common tags',
      measured: milliseconds(total),
      baseline: `ZINTERSTORE recipe ${milliseconds(stored)}`,
      ratio: stored / total,
    };

    yield await commandLine(server.url);
    yield await windowStart(server.url);

    const window = await openWindow(server);
    await window.page.getByText(/^[\d,]+ posts$/).waitFor();
    yield await longestTask(window, 'Window: scrolling the articles', () =>
      scrollThrough(window.page.getByRole('grid')),
    ).finally(window.close);
  } finally {
    await database.close();
    await server.stop();
  }
};
