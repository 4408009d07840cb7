import { expect, it } from 'vitest';
import { htmlToText } from '../../common/html-text';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { scratchSite } from '../support/scratch-site';
import { build } from './build';
import { HUGO_TEXTS, hugoSiteWith, JEKYLL_TEXTS, jekyllSiteWith } from './template-sites';

const { load, at } = importing(useDatabase());
const wordsIn = (html) => htmlToText(html).split(/\s+/);

it.each([
  ...HUGO_TEXTS.map(([text]) => [text, process.env.RUBRIC_TEST_HUGO, hugoSiteWith(text)]),
  ...JEKYLL_TEXTS.map(([text]) => [text, 'jekyll', jekyllSiteWith(text)]),
])('shows the words that the generator shows for %j', async (_text, program, files) => {
  const site = scratchSite(files);
  const built = build(program, site).get('/posts/a');
  await load(site);
  expect(wordsIn((await at('/posts/a')).body)).toEqual(wordsIn(built));
});
