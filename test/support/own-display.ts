// On a shared display a new window takes the focus from another test's, which ends its typing.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll } from 'vitest';

if (process.platform === 'linux') {
  const args = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'];
  const display = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  await once(display, 'spawn');
  const [number] = await once(display.stdout, 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
  afterAll(() => void display.kill());
}
