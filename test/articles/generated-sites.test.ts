import { expect, it } from 'vitest';
import { publicMarks } from '../generators/imported';
import { HUGO_SITES, JEKYLL_SITES, marksIn, page } from '../generators/sites';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { scratchSite } from '../support/scratch-site';

const fixture = useDatabase();
const { load, at } = importing(fixture);

it.each([
  ...Object.entries(HUGO_SITES).map(([name, files]) => ['Hugo', name, files]),
  ...Object.entries(JEKYLL_SITES).map(([name, files]) => ['Jekyll', name, files]),
])('publishes just what %s builds: %s', async (_generator, _name, files) => {
  await load(scratchSite(files));
  const shown = marksIn(Object.values(files).join('\n')).filter((mark) => mark.startsWith('Shown'));
  expect(await publicMarks(fixture.database)).toEqual(shown.sort());
});

it("goes by the site's rules when it is given a part of the site, or the folder around it", async () => {
  const files = Object.entries(HUGO_SITES.bundles).map(([file, text]) => [`site/${file}`, text]);
  const outer = scratchSite({ ...Object.fromEntries(files), 'a.md': page('Outer') });
  expect((await load(outer)).skipped).toEqual([
    { item: 'site', reason: expect.stringContaining('by itself') },
  ]);
  expect((await load(`${outer}/site/content/posts/plan/notes.md`)).notices).toHaveLength(1);
  expect(await publicMarks(fixture.database)).toEqual(['Outer']);
});

it('leads the address of each translation to its own article', async () => {
  await load(scratchSite(HUGO_SITES.languages));
  const articles = await Promise.all(['/posts/tea', '/ca/posts/tea', '/fr/billets/le-the'].map(at));
  expect(articles.flatMap(({ body }) => marksIn(body))).toEqual([
    'ShownEnglish',
    'ShownCatalan',
    'ShownFrench',
  ]);
});

it("makes tags of all of Hugo's taxonomies", async () => {
  await load(
    scratchSite({
      'hugo.toml': '[taxonomies]\ntag = "tags"\nroom = "rooms"',
      'content/posts/a.md': page('A', 'tags: [soup]\nrooms: [Pantry]\nmoods: [calm]'),
    }),
  );
  expect((await at('/posts/a')).tags).toEqual(['soup', 'Pantry']);
});

it("leads Jekyll's addresses to their articles with and without .html", async () => {
  await load(scratchSite(JEKYLL_SITES.posts));
  const articles = await Promise.all(['/blog/2020/01/03/a.html', '/blog/2020/01/03/a'].map(at));
  expect(articles.flatMap(({ body }) => marksIn(body))).toEqual(['ShownLate', 'ShownLate']);
});
