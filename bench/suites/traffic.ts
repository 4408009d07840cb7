import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { batches } from '../../common/batches';
import { daysOf } from '../../common/days';
import { openDatabase, type Database } from '../../main/redis/database';
import { parseScored } from '../../main/redis/scores';
import { trafficReport } from '../../main/traffic/report';
import { startSyslogListener } from '../../main/traffic/syslog/listener';
import { topPages } from '../../main/traffic/top-pages';
import { windowOfDay } from '../../main/traffic/windows';
import { blocksAmong } from '../../main/visits/days';
import { visitReport } from '../../main/visits/report';
import { ALL_OF_MAY, writeVariedLog } from '../../test/support/log-lines';
import { startLogSenders } from '../../test/support/log-senders';
import { startRedis, type TestServer } from '../../test/support/redis-server';
import { scratchFile } from '../../test/support/scratch';
import { listenFromWindow, submitForSite, topPagesTable } from '../../test/support/traffic-screen';
import { openWindow } from '../../test/support/window';
import { measureCommand } from '../measure-command';
import { openDuckDb } from '../peers';
import { slowestCommand } from '../slowlog';
import { elapsedMs, milliseconds, race, withinLimit, type Row, type Run, type Suite } from '../suite';

const execute = promisify(execFile);
const whole = (count: number) => Math.round(count).toLocaleString('en');

/** It keeps no fingerprints, looks up no countries or browsers, and stores nothing. */
async function groupWithDuckDb(log: string): Promise<void> {
  const duckDb = await openDuckDb();
  const names = [
    'client',
    'ident',
    'login',
    'time',
    'zone',
    'request',
    'status',
    'size',
    'referrer',
    'agent',
  ];
  const columns = names.map((name) => `'${name}': 'VARCHAR'`).join();
  await duckDb
    .query(
      `CREATE TABLE counts AS SELECT time[2:15], split_part(request, ' ', 2), status, referrer, agent, count(*)
       FROM read_csv('${log}', delim = ' ', header = false, auto_detect = false, columns = {${columns}}) GROUP BY ALL`,
    )
    .finally(duckDb.close);
}

/** The hashes of a site's days, as Redis weighs them, shared between rows and fingerprints by their bytes. */
async function* weighing(database: Database, site: string, lines: number): AsyncGenerator<Row> {
  const { redis, keys } = database;
  let rows = 0;
  let fingerprints = 0;
  for (const day of daysOf(ALL_OF_MAY)) {
    const key = keys.trafficVisits(site, day);
    const blocks = blocksAmong(await redis.hkeys(key));
    const bytesOf = (some: typeof blocks) => some.reduce((sum, { bytes }) => sum + bytes, 0);
    const memory = (await redis.memory('USAGE', key, 'SAMPLES', 0)) ?? 0;
    const share = bytesOf(blocks.filter(({ group }) => group === 'rows')) / (bytesOf(blocks) || 1);
    rows += memory * share;
    fingerprints += memory * (1 - share);
  }
  const { total } = await visitReport(database, { site, range: ALL_OF_MAY });
  yield withinLimit('Redis memory: rows, for each view', rows / total, 8, 'bytes');
  yield withinLimit('Redis memory: fingerprints, for each line', fingerprints / lines, 8, 'bytes');
}

async function* importing(
  server: TestServer,
  log: string,
  lines: number,
  target: number,
): AsyncGenerator<Row> {
  let round = 0;
  let peak = 0;
  async function ingest() {
    const { result, megabytes } = await measureCommand(server, 'ingest', log, '--site', `import${round++}`);
    if (result.accepted !== lines) throw new Error(`Miscounted: ${JSON.stringify(result)}`);
    peak = Math.max(peak, megabytes);
  }
  const report = path.join(path.dirname(log), 'report.html');
  const goAccess = () => execute('goaccess', [log, '--log-format=COMBINED', '--no-progress', '-o', report]);

  const times = await race(lines > 1_000_000 ? 1 : 3, { ingest, goAccess });
  const name = `rubric ingest, ${whole(lines)} lines`;
  yield {
    name,
    measured: milliseconds(times.ingest),
    baseline: `GoAccess ${milliseconds(times.goAccess)}`,
    ratio: times.goAccess / times.ingest,
    target,
  };
  const duckDb = await race(3, { time: () => groupWithDuckDb(log) });
  yield {
    name,
    measured: milliseconds(times.ingest),
    baseline: `DuckDB loading and grouping it ${milliseconds(duckDb.time)}`,
    ratio: duckDb.time / times.ingest,
  };
  yield await slowestCommand(server, name, ingest);
  yield withinLimit(`${name}: peak memory`, peak, 400, 'MB');
}

async function* ranking(database: Database, { scale, random }: Run): AsyncGenerator<Row> {
  const { redis, keys } = database;
  const size = 50_000 * scale;
  const range = { from: '2015-06-01', to: '2015-06-07' };
  const days = daysOf(range).map((day) => keys.trafficDaily('week', windowOfDay(day).stamp));
  for (const day of days) {
    // Popularity falls with rank, and varies threefold from day to day.
    const pages = Array.from({ length: size }, (_, rank) => [
      Math.ceil((size * (0.5 + random.next())) / (rank + 1)),
      `/page/${rank}`,
    ]);
    for (const batch of batches(pages, 2000)) await redis.zadd(day, ...batch.flat());
  }
  const ours = () => topPages(database, { site: 'week', range, limit: 10 });
  async function union() {
    await redis.call('zunionstore', 'union', days.length, ...days);
    const top = parseScored(await redis.zrevrange('union', 0, 9, 'WITHSCORES'));
    await redis.unlink('union');
    return top.map(({ member, score }) => ({ path: member, views: score }));
  }
  if (JSON.stringify(await ours()) !== JSON.stringify(await union()))
    throw new Error('The top pages differ.');

  // Apart, because Redis goes on freeing the union after it has answered.
  const times = { ...(await race(25, { ours })), ...(await race(5, { union })) };
  yield {
    name: `Top ten of 7 daily sets of ${whole(size)} pages`,
    measured: milliseconds(times.ours),
    baseline: `ZUNIONSTORE ${milliseconds(times.union)}`,
    ratio: times.union / times.ours,
    target: 50,
  };
}

/** In a process of its own. It sends a log's lines, over and over, with the time of now: at once, or at a rate. */
const SENDER = `
  const [fs, net, dgram] = ["fs", "net", "dgram"].map(require);
  const [log, protocol, port, count, rate] = process.argv.slice(1).map((text) => Number(text) || text);
  const time = '[' + new Date().toISOString() + ']';
  const lines = fs.readFileSync(log, 'utf8').trim().split('\\n')
    .map((line) => '<190>Jan  2 10:15:38 web nginx: ' + line.replace(/\\[.*?\\]/, time));
  const started = Date.now();
  console.log(started);
  if (protocol === 'tcp') {
    const socket = net.connect(port, '127.0.0.1').resume();
    const text = Buffer.from(lines.join('\\n') + '\\n');
    for (let sent = 0; sent < count; sent += lines.length) socket.write(text);
    socket.end();
  } else {
    const socket = dgram.createSocket('udp4').unref();
    let sent = 0;
    const tick = () => {
      const due = Math.min(count, ((Date.now() - started) * rate) / 1000);
      while (sent < due) socket.send(lines[sent++ % lines.length]);
      if (sent < count) setTimeout(tick, 1);
    };
    socket.connect(port, '127.0.0.1', tick);
  }`;

async function* receiving(database: Database, { scale, random }: Run): AsyncGenerator<Row> {
  const log = scratchFile('syslog.log', '');
  writeVariedLog(log, random, 30_000);
  let round = 0;

  /** Requests a second, from the first sent to the last stored; nothing if any was lost. */
  async function rateHeld(protocol: string, count: number, rate = 0) {
    const site = `syslog${round++}`;
    const { port, close } = await startSyslogListener(database, { port: 0, site });
    const { stdout } = await execute(process.execPath, [
      '-e',
      SENDER,
      ...[log, protocol, port, count, rate].map(String),
    ]);
    await close();
    const seconds = (Date.now() - Number(stdout)) / 1000;
    const { totals } = await trafficReport(database, { site, range: 'day', limit: 1 });
    return totals.requests === count ? count / seconds : undefined;
  }

  const tcp = await rateHeld('tcp', 300_000 * scale);
  if (!tcp) throw new Error('Requests were lost over TCP.');
  let udp = 0;
  for (const rate of [5000, 10_000, 20_000, 40_000, 60_000, 80_000, 120_000]) {
    const held = await rateHeld('udp', 3 * rate, rate);
    if (!held) break;
    udp = held;
  }
  for (const [name, rate] of Object.entries({ TCP: tcp, 'UDP for 3 s': udp })) {
    yield {
      name: `Syslog without loss, ${name}`,
      measured: `${whole(rate)} requests/s`,
      baseline: '100 million requests a day',
      ratio: rate / (100e6 / 86_400),
    };
  }
}

async function* inTheWindow(server: TestServer, log: string, lines: number): AsyncGenerator<Row> {
  const window = await openWindow(server);
  const { page } = window;
  try {
    await window.goTo('Traffic');
    const senders = await startLogSenders(await listenFromWindow(page, 'live'));
    try {
      for (const [route, name] of Object.entries({
        udp: 'nginx over UDP',
        tcp: 'nginx and rsyslog over TCP',
      })) {
        let slowest = 0;
        for (let visit = 0; visit < 4; visit++) {
          const path = `/${route}/${visit}`;
          const appears = () =>
            senders
              .visit(path)
              .then(() => page.waitForFunction((text) => document.body.innerText.includes(text), path));
          slowest = Math.max(slowest, await elapsedMs(appears));
          await sleep(100 * visit);
        }
        yield withinLimit(`Window: a request appears, from ${name}, slowest of 4`, slowest, 2000, 'ms');
      }
    } finally {
      await senders.stop();
    }

    await window.dropFiles(log);
    const time = await elapsedMs(async () => {
      await submitForSite(page, 'dropped');
      await topPagesTable(page).getByText('story-number-0/').waitFor({ timeout: 300_000 });
    });
    const row = withinLimit(
      `Window: ${whole(lines)} lines, from Import to top pages`,
      time,
      lines / 100,
      'ms',
    );
    yield { ...row, target: undefined };
  } finally {
    await window.close();
  }
}

export const suite: Suite = async function* (run) {
  const lines = 1_000_000 * run.scale;
  const log = scratchFile('access.log', '');
  writeVariedLog(log, run.random, lines);
  const server = await startRedis();
  const database = await openDatabase({ url: server.url });
  try {
    const shortLog = scratchFile('short.log', '');
    writeVariedLog(shortLog, run.random, lines / 10);
    yield* importing(server, shortLog, lines / 10, 3);
    await server.call('flushall');
    yield* importing(server, log, lines, 8);
    yield* weighing(database, 'import0', lines);
    const month = () => trafficReport(database, { site: 'import0', range: ALL_OF_MAY, limit: 50 });
    yield await slowestCommand(server, "A month's report", month);
    await server.call('flushall');
    yield* ranking(database, run);
    yield* receiving(database, run);
    yield* inTheWindow(server, log, lines);
  } finally {
    rmSync(log);
    await database.close();
    await server.stop();
  }
};
