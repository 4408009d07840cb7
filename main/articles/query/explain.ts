import type { ArticleQuery } from '../../../common/article-query';
import { counted } from '../../../common/counted';
import type { Client } from '../../redis/connect';
import { sharingState, type Database } from '../../redis/database';
import { tagCatalogue } from '../tag-catalogue';
import { countArticles, findIds, type Range } from './find-articles';
import { PLANS } from './plans';

const MOST_COMMANDS_SHOWN = 40;

/** A client that notes each command in redis-cli's notation, with lists of ids reduced to their length. */
function recording(redis: Client, commands: string[]): Client {
  return new Proxy(redis, {
    get:
      (target, name: string) =>
      (...args: unknown[]) => {
        const [command, ...words] = name === 'call' ? args : [name, ...args];
        const shown = words.map((word) =>
          name === 'zmscore' && Array.isArray(word) ? `… ${counted(word.length, 'id')}` : word,
        );
        commands.push([String(command).toUpperCase(), ...shown.flat()].join(' '));
        return (Reflect.get(target, name) as (...args: unknown[]) => unknown).apply(target, args);
      },
  });
}

async function measure<Result>(database: Database, work: (watched: Database) => Promise<Result>) {
  const commands: string[] = [];
  const start = performance.now();
  const result = await work(sharingState(database, { redis: recording(database.redis, commands) }));
  const milliseconds = performance.now() - start;
  const more = commands.length - MOST_COMMANDS_SHOWN;
  if (more > 0) commands.splice(MOST_COMMANDS_SHOWN, more, `… and ${more.toLocaleString()} more`);
  return { result, step: { commands, milliseconds } };
}

/** Runs a query, and tells which plan it took, what it sent and how long that took. */
export async function explainQuery(database: Database, query: ArticleQuery, range: Range) {
  await tagCatalogue(database);
  const page = await measure(database, (watched) => findIds(watched, query, range));
  const { plan, total } = page.result;
  const count =
    total === undefined ? await measure(database, (watched) => countArticles(watched, query)) : undefined;
  return {
    plan,
    description: PLANS[plan],
    total: total ?? count?.result ?? 0,
    page: page.step,
    count: count?.step,
  };
}
