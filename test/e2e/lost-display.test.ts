import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serversIn } from '../../main/redis/local/running-servers';
import { openWindow } from '../support/window';

test('the local server does not outlive a window whose display has died', async () => {
  const display = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void display.kill());
  const [number] = await once(display.stdout, 'data');
  vi.stubEnv('DISPLAY', `:${String(number).trim()}`);
  const { dataFolder } = await openWindow().finally(vi.unstubAllEnvs);
  const servers = () => serversIn(path.join(dataFolder, 'redis'));
  await expect.poll(servers).toHaveLength(1);

  display.kill();
  await expect.poll(servers).toEqual([]);
});
