// RUBRIC_TEST_SOURCES adds real exports and sites to the comparison, as a list of paths like PATH.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { decodeHTML } from 'entities';
import { expect, it } from 'vitest';
import { nowInSeconds } from '../../common/days';
import { decodeOrKeep } from '../../common/link-address';
import { openSource } from '../../main/articles/import/open-source';
import { readArticle } from '../../main/articles/read-articles';
import { serveBlog } from '../support/blog';
import { useDatabase } from '../support/database';
import { ghostFile, ghostPost } from '../support/ghost';
import { importing } from '../support/importing';
import { png, scratchSite } from '../support/scratch-site';
import { addressesOf, sourceTexts, termAddresses, textOf, wordsOf } from '../support/source-texts';
import { wxrFile } from '../support/wxr';

const fixture = useDatabase();
const { load } = importing(fixture);

const CLASSIC = `Boil the <a href="https://far.example/water">water</a>.[ref]Soft water[/ref]

[caption]<img src="https://blog.example/wp-content/uploads/2020/01/pot.png"> The pot[/caption]
[vc_row][vc_column]Warm[/vc_column][vc_column]cups[/vc_column][/vc_row]

[code language="cpp"]#include <vector>[/code]`;

const MARKDOWN = `---\ntitle: Tea\ndate: 2020-01-02\n---\nBoil the [water](https://far.example/water).[^a]

![](/pot.png) ![](/lost.png)

:::tip\nWarm the cups.\n:::

[^a]: Soft water`;

const TERM = '<wp:tag><wp:tag_slug>unused</wp:tag_slug><wp:tag_name>Not used</wp:tag_name></wp:tag>';
const CARD =
  '<figure class="kg-card"><img src="__GHOST_URL__/content/images/a.png"><figcaption>The pot</figcaption></figure>';

const SOURCES: [string, () => string][] = [
  ['WordPress', () => wxrFile([{ id: 1, body: CLASSIC }], TERM)],
  ['Ghost', () => ghostFile({ posts: [ghostPost(1, { html: CARD })] })],
  [
    'Hugo',
    () => scratchSite({ 'hugo.toml': '', 'content/posts/a.md': MARKDOWN, 'static/pot.png': png('a') }),
  ],
  ['Jekyll', () => scratchSite({ '_posts/2020-01-02-a.md': MARKDOWN, 'pot.png': png('a') })],
  ...(process.env.RUBRIC_TEST_SOURCES?.split(path.delimiter) ?? []).map((given): [string, () => string] => [
    given,
    () => given,
  ]),
];

/** Addresses that the importers resolve, which are tested by themselves, and those that are unsafe. */
const REWRITTEN = /^(#|javascript:|data:|file:)|\{[{%]|\.md(#|$)/;

it.each(SOURCES)(
  'serves every word, picture and link of %s, or names it in the report',
  { timeout: 300_000 },
  async (_name, make) => {
    const given = make();
    const { notices } = await load(given);
    const { get } = await serveBlog(fixture.database);
    const storedText = sourceTexts(given);
    const losses: string[] = [];
    let compared = 0;

    for await (const entry of await openSource(given, nowInSeconds())) {
      const article = 'article' in entry ? await readArticle(fixture.database, entry.article.id) : undefined;
      if (!('article' in entry) || article?.status !== 'published') continue;
      const { item } = entry;
      const stored = storedText(item, entry.article.fields.slug) ?? '';
      const page = (await get(encodeURI(article.url))).body;
      compared++;
      const own = notices.filter((notice) => notice.item === item || notice.item.startsWith(`${item}: `));
      if (own.some((notice) => notice.item === item && /left out|shows nothing/.test(notice.reason)))
        continue;

      const shown = textOf(page) + decodeHTML(page).toLowerCase();
      const lost = [...wordsOf(stored)].filter((word) => !shown.includes(word));
      const mentioned =
        decodeOrKeep(decodeHTML(page)) + decodeHTML(page) + own.map((notice) => notice.item).join();
      const moved = [...new Set(addressesOf(stored))].filter(
        (address) =>
          !REWRITTEN.test(address) && !mentioned.includes(address) && !mentioned.includes(encodeURI(address)),
      );
      for (const address of moved) {
        const pathname =
          URL.parse(address, new URL(entry.article.aliases?.[0] ?? '/', 'http://site').href)?.pathname ??
          '/none';
        const { location = pathname } = pathname.startsWith('/') ? (await get(pathname)).headers : {};
        if (!page.includes(`"${location}`) && !page.includes(`"${pathname}`)) lost.push(address);
      }
      if (lost.length > 0) losses.push(`${item}: ${lost.join(' ')}`);
    }
    for (const address of given.endsWith('.xml') ? termAddresses(readFileSync(given, 'utf8')) : [])
      if ((await get(address)).status !== 301) losses.push(address);
    expect(losses).toEqual([]);
    expect(compared + notices.length).toBeGreaterThan(0);
  },
);
