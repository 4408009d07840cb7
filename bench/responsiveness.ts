import type { Locator } from 'playwright-core';
import type { TestWindow } from '../test/support/window';
import { withinLimit, type Row } from './suite';

const LONGEST_TASK_MS = 50;

/** Scrolls a table from top to bottom in jumps, with a stretch of wheel-sized steps after each. */
export const scrollThrough = (table: Locator) =>
  table.evaluate(async (grid) => {
    for (let jump = 0; jump < 20; jump++) {
      grid.scrollTop = (grid.scrollHeight * jump) / 20;
      for (let step = 0; step < 15; step++) {
        await new Promise(requestAnimationFrame);
        grid.scrollTop += 120;
      }
    }
  });

/** Runs in the page or the main process: notes the longest wait of a timer that asks to run all the time. */
function watchTimer() {
  const watch = { longest: 0, last: performance.now(), timer: setInterval(tick, 1) };
  function tick() {
    watch.longest = Math.max(watch.longest, performance.now() - watch.last);
    watch.last = performance.now();
  }
  return watch;
}

function readTimer(watch: ReturnType<typeof watchTimer>) {
  clearInterval(watch.timer);
  return watch.longest;
}

/** The longest that the page or the main process was busy during some work. No task was longer than that. */
export async function longestTask(
  { app, page }: TestWindow,
  name: string,
  work: () => Promise<unknown>,
): Promise<Row> {
  const watches = [await page.evaluateHandle(watchTimer), await app.evaluateHandle(watchTimer)];
  await work();
  const [inPage = 0, inMain = 0] = await Promise.all(watches.map((watch) => watch.evaluate(readTimer)));
  const row = withinLimit(`${name}: longest task`, Math.max(inPage, inMain), LONGEST_TASK_MS, 'ms');
  return { ...row, measured: `page ${Math.round(inPage)} ms, main ${Math.round(inMain)} ms` };
}
