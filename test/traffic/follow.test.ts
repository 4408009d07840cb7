import { appendFileSync, copyFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openDatabase, type Database } from '../../main/redis/database';
import { ingestLogs } from '../../main/traffic/files/ingest';
import { topPages } from '../../main/traffic/top-pages';
import { asLog, logLine, MAY_17 } from '../support/log-lines';
import { DURABLE, startRedis, type TestServer } from '../support/redis-server';
import { scratchFile } from '../support/scratch';

let server: TestServer;
let database: Database;
let file: string;
let message: string;
let stop: () => Promise<{ accepted: number }>;

const logOf = (...paths: string[]) => asLog(paths.map((path) => logLine(path)));

async function counted() {
  const pages = await topPages(database, { site: 'blog', range: MAY_17, limit: 100 }).catch(() => []);
  return Object.fromEntries(pages.map(({ path, views }) => [path, views]));
}

async function expectEachOnce(...paths: string[]) {
  await expect.poll(counted).toEqual(Object.fromEntries(paths.map((path) => [path, 1])));
}

beforeEach(async () => {
  server = await startRedis(DURABLE);
  database = await openDatabase({ url: server.url });
  file = scratchFile('access.log', logOf('/1'));
  const cancel = new AbortController();
  const task = {
    signal: cancel.signal,
    report: (progress: { message: string }) => (message = progress.message),
  };
  message = '';
  const following = ingestLogs(database, { files: [file], site: 'blog', follow: true }, task);
  stop = () => (cancel.abort(), following);
  await expect.poll(() => message).toMatch(/^Following/);
});

afterEach(async () => {
  await stop();
  await database.close();
  await server.stop();
});

test('a line counts once it is whole, and a stop leaves nothing behind', async () => {
  const line = logOf('/3');
  appendFileSync(file, logOf('/2') + line.slice(0, 73));
  await expectEachOnce('/1', '/2');
  appendFileSync(file, line.slice(73));
  expect(await stop()).toMatchObject({ lines: 3, accepted: 3, rejected: 0 });
  await expectEachOnce('/1', '/2', '/3');
});

test('after a rotation both files are read, for the server goes on writing to the old one', async () => {
  appendFileSync(file, logOf('/2'));
  renameSync(file, `${file}.1`);
  writeFileSync(file, logOf('/3'));
  await expectEachOnce('/1', '/2', '/3');
  appendFileSync(`${file}.1`, logOf('/4'));
  appendFileSync(file, logOf('/5'));
  await expectEachOnce('/1', '/2', '/3', '/4', '/5');
  expect(await stop()).toMatchObject({ accepted: 5 });
});

test('a file that came and was rotated away between two looks is not missed', async () => {
  renameSync(file, `${file}.2`);
  writeFileSync(`${file}.1`, logOf('/2'));
  writeFileSync(`${file}.bak`, logOf('/unrelated'));
  writeFileSync(file, logOf('/3'));
  await expectEachOnce('/1', '/2', '/3');
});

test('a truncation is noticed even if the file has grown past its old size', async () => {
  writeFileSync(file, logOf('/2', '/3', '/4'));
  await expectEachOnce('/1', '/2', '/3', '/4');
});

test('the lines written just before a copy and truncation are taken from the copy', async () => {
  appendFileSync(file, logOf('/2'));
  copyFileSync(file, `${file}.1`);
  truncateSync(file);
  appendFileSync(file, logOf('/3'));
  await expectEachOnce('/1', '/2', '/3');
  expect(await stop()).toMatchObject({ accepted: 3 });
});

test('an outage of Redis with a rotation in it loses nothing', async () => {
  await server.stop('SIGKILL');
  appendFileSync(file, logOf('/2'));
  await expect.poll(() => message).toMatch(/cannot be reached/);
  renameSync(file, `${file}.1`);
  writeFileSync(file, logOf('/3'));
  await server.start();
  await expectEachOnce('/1', '/2', '/3');
});
