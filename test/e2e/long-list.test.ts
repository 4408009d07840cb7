import { expect, it } from 'vitest';
import { testServer, testWindow } from './fixtures';

/** At 40 pixels a row, taller than any element can be. */
const POSTS = 900_000;

it('reaches every row of a list that is too tall to lay out', async () => {
  const server = await testServer();
  const fill = "for id = 1, ARGV[1] do redis.call('ZADD', KEYS[1], id, id) end";
  await server.call('eval', fill, '1', 'article:index:date', String(POSTS));
  await server.call('hset', 'article:header:1', 'title', 'The oldest post', 'date', '1');
  const { page } = await testWindow({ url: server.url });
  await page.getByText('900,000 posts').waitFor();

  const table = page.getByRole('grid');
  /** Scrolls, and gives the number of the row that then shows under the header. */
  const scroll = (to) =>
    table.evaluate(async (grid, { share, rows }) => {
      grid.scrollTop = rows ? grid.scrollTop + rows * 40 : share * grid.scrollHeight;
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      const { left, top } = grid.getBoundingClientRect();
      return Number(document.elementFromPoint(left + 200, top + 40).closest('[role=row]').ariaRowIndex) - 1;
    }, to);

  await table.press('End');
  await expect.poll(() => page.getByText('The oldest post').isVisible()).toBe(true);
  await table.press('Home');
  expect(await scroll({ rows: 3 })).toBe(4);

  const middle = await scroll({ share: 0.5 });
  expect(middle / POSTS).toBeCloseTo(0.5, 2);
  expect(await scroll({ rows: 3 })).toBe(middle + 3);

  // From here the rows that are laid out run out before the list does.
  let row = await scroll({ share: 0.0101 });
  for (let step = 0; step < 25; step++) expect(await scroll({ rows: -30 })).toBe((row -= 30));

  await scroll({ share: 1 });
  await page.getByText('The oldest post').waitFor();
});
