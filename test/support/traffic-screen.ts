import type { Page } from 'playwright-core';
import { freePort } from './redis-server';

export const topPagesTable = (page: Page) => page.getByRole('table', { name: 'Views by page' });

/** Fills in the open dialog's site, and submits it from the keyboard. */
export async function submitForSite(page: Page, site: string): Promise<void> {
  await page.getByRole('dialog').getByLabel('Site', { exact: true }).fill(site);
  await page.keyboard.press('Enter');
}

/** Starts a listener from the traffic screen, and returns its port. */
export async function listenFromWindow(page: Page, site: string): Promise<number> {
  const port = await freePort();
  await page.getByRole('button', { name: 'Listen for syslog' }).click();
  await page.getByRole('dialog').getByLabel('Port').fill(String(port));
  await submitForSite(page, site);
  await page.getByText(`Listening on 127.0.0.1:${port}`).waitFor();
  return port;
}

/** Chooses an export of the dashboard on show, from the keyboard. */
export async function exportAs(page: Page, name: string): Promise<void> {
  await page.getByRole('button', { name: 'Export', exact: true }).press('Enter');
  await page.getByRole('menuitem', { name }).press('Enter');
}
