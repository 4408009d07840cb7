import axe from 'axe-core';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

export async function expectAccessible(page: Page) {
  // A dialog that is still fading in has too little contrast.
  await page.waitForFunction(() => document.getAnimations().length === 0);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
  expect(violations.map(({ id, nodes }) => [id, nodes[0]?.html])).toEqual([]);
}

export async function tabTo(target: Locator, key = 'Tab') {
  await target.waitFor({ state: 'attached' });
  for (
    let presses = 0;
    !(await target.evaluate((element) => element === document.activeElement));
    presses++
  ) {
    if (presses > 60) throw new Error(`The keyboard does not reach ${String(target)}.`);
    await target.page().keyboard.press(key);
  }
}
