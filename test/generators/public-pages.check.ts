import { expect, it } from 'vitest';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { scratchSite } from '../support/scratch-site';
import { build } from './build';
import { publicMarks } from './imported';
import { seededHugoSite, seededJekyllSite } from './seeded-sites';
import { HUGO_SITES, JEKYLL_SITES, marksIn } from './sites';

const fixture = useDatabase();
const { load, at } = importing(fixture);
const HUGO = process.env.RUBRIC_TEST_HUGO;
const SEEDS = Array.from({ length: Number(process.env.RUBRIC_TEST_SEEDS ?? 20) }, (_, index) => index + 1);

/** The same pages are public, and each address that was built leads to its article. */
async function compare(program, files) {
  const site = scratchSite(files);
  const built = [...build(program, site)].flatMap(([address, html]) =>
    marksIn(html).map((mark) => ({ address, mark })),
  );
  await load(site);
  const fileOf = (mark) => Object.keys(files).find((file) => marksIn(files[file]).includes(mark));
  const marks = [...new Set(built.map(({ mark }) => mark))].sort();
  expect((await publicMarks(fixture.database)).map(fileOf)).toEqual(marks.map(fileOf));

  const base =
    /^baseurl: .*?(\/\w+)\/?$/im.exec(Object.values(files)[0].replace('https://blog.example', ''))?.[1] ?? '';
  const astray = [];
  for (const { address, mark } of built) {
    const article = await at(base + address);
    if (!marksIn(article?.body ?? '').includes(mark)) astray.push(`${fileOf(mark)} at ${address}`);
  }
  expect(astray).toEqual([]);
}

it.each(Object.keys(HUGO_SITES))('agrees with Hugo on %s', (name) => compare(HUGO, HUGO_SITES[name]));

// Debian's Hugo is older than the key `build`, which the site of cascades uses.
it.each(Object.keys(HUGO_SITES).filter((name) => name !== 'cascades'))(
  "agrees with the system's Hugo on %s",
  (name) => compare('hugo', HUGO_SITES[name]),
);

it.each(Object.keys(JEKYLL_SITES))('agrees with Jekyll on %s', (name) =>
  compare('jekyll', JEKYLL_SITES[name]),
);

it.each(SEEDS)('agrees with Hugo on the site of seed %i', (seed) => compare(HUGO, seededHugoSite(seed)));

it.each(SEEDS)('agrees with Jekyll on the site of seed %i', (seed) =>
  compare('jekyll', seededJekyllSite(seed)),
);
