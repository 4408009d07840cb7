import { batches } from '../../common/batches';
import type { User } from '../../main/accounts/directory';
import { signIn } from '../../main/accounts/sign-in';
import { addUser } from '../../main/accounts/users';
import { startClickRecorder } from '../../main/links/clicks';
import { createLink, createLinks } from '../../main/links/create';
import { listLinksOf } from '../../main/links/list';
import { readLifetime } from '../../main/links/statistics';
import { openDatabase, type Database } from '../../main/redis/database';
import { rubricJson } from '../../test/support/cli';
import { startRedis, type TestServer } from '../../test/support/redis-server';
import { scratchFile } from '../../test/support/scratch';
import { BROWSER, serveRubric } from '../../test/support/site';
import { openWindow } from '../../test/support/window';
import { measureKills } from '../links/kill';
import { measureRedirects, sameVisitor, variedVisitors } from '../links/redirects';
import { longestTask, scrollThrough } from '../responsiveness';
import { slowestCommand } from '../slowlog';
import { elapsedMs, milliseconds, race, withinLimit, type Row, type Run, type Suite } from '../suite';

const PASSWORD = 'for the benchmark';

const destination = ({ random }: Run) =>
  `https://example.com/articles/${random.integer(1, 1e9)}?from=newsletter`;

async function addLinks(database: Database, run: Run, count: number, owner?: User): Promise<string[]> {
  const codes: string[] = [];
  const links = Array.from({ length: count }, (_, at) => ({
    url: destination(run),
    seed: String(at),
    owner,
  }));
  for (const batch of batches(links, 1000)) {
    for (const made of await createLinks(database, batch)) if ('link' in made) codes.push(made.link.code);
  }
  return codes;
}

async function* redirects(database: Database, run: Run, server: TestServer): AsyncGenerator<Row> {
  const { code } = await createLink(database, { url: destination(run) });
  yield* measureRedirects(database, {
    name: 'one link',
    codes: [code],
    script: sameVisitor(code),
    target: 0.45,
  });

  const codes = await addLinks(database, run, 10_000 * run.scale);
  const name = `${codes.length.toLocaleString('en')} links and varied visitors`;
  const load = {
    name,
    codes,
    script: variedVisitors(codes, run),
    serveArguments: ['--trust-proxy', '127.0.0.1'],
    target: 0.45,
  };
  const rows: Row[] = [];
  const slowest = await slowestCommand(server, 'Counting clicks', async () => {
    for await (const row of measureRedirects(database, load)) rows.push(row);
  });
  yield* [...rows, slowest];
  yield await measureKills(database, run, 'one client');
  yield await measureKills(database, run, `at full load on ${name}`, load.script);
}

async function* ownedLinks(database: Database, run: Run, server: TestServer): AsyncGenerator<Row> {
  const { redis, keys } = database;
  const user = await addUser(database, 'owner@example.com', PASSWORD);
  const { length } = await addLinks(database, run, 5000 * run.scale, user);
  const { token } = await signIn(database, user.email, PASSWORD, '127.0.0.1');

  // What the HTTP API and the command call.
  const list = () => listLinksOf(database, user, { sort: 'code' });
  const times = await race(11, {
    script: list,
    async oneByOne() {
      for (const code of await redis.smembers(keys.userLinks(user.id))) await redis.get(keys.link(code));
    },
  });
  const site = await serveRubric(server.url);
  // Apart, so that collecting their garbage does not fall into the times above.
  const whole = await race(5, {
    async http() {
      for (let offset = 0; offset < length; offset += 5000) {
        const headers = { authorization: `Bearer ${token}` };
        await (await fetch(`${site.url}/api/links?limit=5000&offset=${offset}`, { headers })).json();
      }
    },
    command: () => rubricJson(['links', 'list', '--owner', user.email], server),
  }).finally(() => site.stop());

  const against = (name: string, time: number, target?: number): Row => ({
    name: `A user's ${length.toLocaleString('en')} links${name}`,
    measured: milliseconds(time),
    baseline: `one GET each ${milliseconds(times.oneByOne)}`,
    ratio: times.oneByOne / time,
    target,
  });
  yield against(' with all details', times.script, 15);
  yield against(' with all details, over HTTP', whole.http);
  yield against(' with all details, whole command', whole.command);
  yield await slowestCommand(server, "A user's links", list);
}

async function* visitors(database: Database, run: Run): AsyncGenerator<Row> {
  const link = await createLink(database, { url: destination(run) });
  const recorder = startClickRecorder(database);
  const count = 1_000_000 * run.scale;
  const first = run.random.integer(0, 2 ** 32);
  for (let visitor = 0; visitor < count; visitor++) {
    // An odd multiplier visits each 32-bit number once.
    const bits = Math.imul(first + visitor, 0x9e3779b1);
    const client = [24, 16, 8, 0].map((shift) => (bits >>> shift) & 255).join('.');
    recorder.record(link, { method: 'GET', client, agent: BROWSER });
    if (visitor % 20_000 === 0) await recorder.flush();
  }
  await recorder.close();
  const { unique } = await readLifetime(database, link.code);
  const name = `${count.toLocaleString('en')} visitors`;
  yield withinLimit(`${name}: error of the estimate`, (100 * Math.abs(unique - count)) / count, 2.5, '%');
  const bytes = await database.redis.strlen(database.keys.linkVisitors(link.code));
  yield withinLimit(`${name}: size of the estimate`, bytes / 1024, 12.5, 'KB');
}

async function* longList(_: Database, run: Run, server: TestServer): AsyncGenerator<Row> {
  const count = 100_000 * run.scale;
  const name = `${count.toLocaleString('en')} links`;
  const rows = Array.from(
    { length: count },
    (_, at) => `${destination(run)},Link number ${at}.,${run.random.integer(0, 9999)}`,
  );
  const file = scratchFile('links.csv', ['URL,Title,Clicks', ...rows].join('\n'));
  const importing = await elapsedMs(() => rubricJson(['links', 'import', file], server));
  yield withinLimit(`${name}: import, whole command`, importing / 1000, 20, 's');

  const window = await openWindow(server);
  try {
    const { page } = window;
    const step = async (what: string, limit: number, act: () => Promise<unknown>, shown: string) => {
      const time = await elapsedMs(async () => {
        await act();
        await page.waitForFunction(
          (text) => document.querySelector('[role=grid]')?.textContent.includes(text),
          shown,
        );
      });
      return withinLimit(`${name} in the window: ${what}`, time, limit, 'ms');
    };
    const mostClicks = rows.reduce((most, row) => Math.max(most, Number(row.split(',').at(-1))), 0);
    yield await step('first rows', 3000, () => window.goTo('Links'), 'Link number');
    yield await step(
      'sort by clicks',
      500,
      () => page.getByLabel('Order').selectOption('clicks'),
      mostClicks.toLocaleString('en'),
    );
    yield await longestTask(window, `Window: scrolling ${name}`, () => scrollThrough(page.getByRole('grid')));
    const wanted = `number ${count / 2}.`;
    yield await step('search', 600, () => page.getByLabel('Search links').fill(wanted), wanted);
  } finally {
    await window.close();
  }
}

export const suite: Suite = async function* (run) {
  for (const part of [redirects, ownedLinks, visitors, longList]) {
    const server = await startRedis();
    const database = await openDatabase({ url: server.url });
    try {
      yield* part(database, run, server);
    } finally {
      await database.close();
      await server.stop();
    }
  }
};
