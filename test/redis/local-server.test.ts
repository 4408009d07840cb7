import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { parseAddress } from '../../main/redis/address';
import { openDatabase } from '../../main/redis/database';
import { rubricJson, spawnRubric } from '../support/cli';
import { SERVER_PROGRAM } from '../support/redis-server';
import { scratchFolder } from '../support/scratch';
import { wxrFile } from '../support/wxr';

afterEach(() => vi.unstubAllEnvs());

function openLocal(dataFolder) {
  vi.stubEnv('RUBRIC_DATA_DIR', dataFolder);
  return openDatabase();
}
const serverId = async ({ redis }) => Number(/process_id:(\d+)/.exec(await redis.info('server'))[1]);
const socketOf = (database) => parseAddress(database.settings.url).path;

it('has no TCP port, syncs every write, and stops with its last user', async () => {
  const folder = scratchFolder();
  const [first, second] = await Promise.all([openLocal(folder), openLocal(folder)]);
  expect(await serverId(first)).toBe(await serverId(second));
  for (const setting of [
    ['port', '0'],
    ['appendonly', 'yes'],
    ['appendfsync', 'always'],
  ]) {
    expect(await first.redis.config('GET', setting[0])).toEqual(setting);
  }
  await first.close();
  expect(await second.redis.ping()).toBe('PONG');
  await second.close();
  await expect.poll(() => existsSync(socketOf(second))).toBe(false);
});

it('keeps what commands wrote, also when they start together in a deep folder', async () => {
  const dataFolder = path.join(scratchFolder(), 'a folder with a long name '.repeat(5));
  await Promise.all([1, 2, 3].map((id) => rubricJson(['import', wxrFile([{ id }])], { dataFolder })));
  expect(await rubricJson(['articles'], { dataFolder })).toMatchObject({ total: 3 });
});

it('is found again after its user crashed, and then stopped', async () => {
  const dataFolder = scratchFolder();
  const crashing = spawnRubric(['serve', '--port', '0'], { dataFolder });
  await Promise.race([once(crashing.stdout, 'data'), once(crashing.stderr, 'data')]);
  crashing.kill('SIGKILL');
  await once(crashing, 'exit');
  expect(existsSync(path.join(dataFolder, 'redis/redis.sock'))).toBe(true);

  await rubricJson(['articles'], { dataFolder });
  await expect.poll(() => existsSync(path.join(dataFolder, 'redis/redis.sock'))).toBe(false);
});

it('is started again, with its data, after it crashed', async () => {
  const database = await openLocal(scratchFolder());
  await database.redis.set('kept', 'yes');
  process.kill(await serverId(database), 'SIGKILL');
  await expect.poll(() => database.redis.get('kept')).toBe('yes');
  await database.close();
});

it('says how to get a server where none is installed, and takes Valkey where that is', async () => {
  const folder = scratchFolder();
  const installed = execFileSync('which', [SERVER_PROGRAM], { encoding: 'utf8' }).trim();
  vi.stubEnv('PATH', folder);
  await expect(openLocal(scratchFolder())).rejects.toThrow('No Redis server is installed');

  symlinkSync(installed, path.join(folder, 'valkey-server'));
  const database = await openLocal(scratchFolder());
  expect(await database.redis.ping()).toBe('PONG');
  await database.close();
});
