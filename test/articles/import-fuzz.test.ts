import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { exportArticles } from '../../main/articles/export/export-articles';
import { cutIntoRows, parseRow } from '../../main/articles/import/ghost-rows';
import { renderWordPressBody } from '../../main/articles/import/wordpress-body';
import { unattended } from '../../main/task';
import { putArticle } from '../support/articles';
import { useDatabase } from '../support/database';
import { ghostExport, ghostPost } from '../support/ghost';
import { importing } from '../support/importing';
import { scratchFile, scratchFolder } from '../support/scratch';
import { scratchSite } from '../support/scratch-site';
import { wxr } from '../support/wxr';

const fixture = useDatabase();
const { load } = importing(fixture);
const SETTINGS = { seed: 1, numRuns: 150 };

const scraps = fc.constantFrom(
  ...'\n\r\0"\'\\{}[]<>&*!|:,%#-=`é',
  ...[
    '---\n',
    '+++\n',
    ': ',
    '&a ',
    '*a',
    '!!binary ',
    '!!set ',
    '__proto__',
    'constructor',
    '1e999',
    '%ff',
    '\\ud800',
  ],
  ...[
    '{{<',
    '>}}',
    '{% raw %}',
    '{{< ref "',
    '![](',
    '../',
    '<![CDATA[',
    ']]>',
    'null',
    '[]',
    '{}',
    '0000-00-00',
  ],
);

/** A sound file with a few stretches replaced. */
const damaged = (text: string) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(8), scraps), { minLength: 1, maxLength: 4 })
    .map((cuts) =>
      cuts.reduce((rest, [at, length, scrap]) => rest.slice(0, at) + scrap + rest.slice(at + length), text),
    );

/** Each file is either read, or skipped or refused as bad input. */
const survives = (contents: fc.Arbitrary<string>, save: (content: string) => string) =>
  fc.assert(
    fc.asyncProperty(contents, async (content) => {
      const outcome = await load(save(content)).then(
        () => 'read',
        (error) => error.code ?? error.stack,
      );
      expect(['read', 'bad-input']).toContain(outcome);
    }),
    SETTINGS,
  );

const BODY = '# A\n![a](a.png) [b](a.md) {{< figure src="a.png" >}} {% link a.md %}\n```\nx\n```';

it.each([
  [
    'a.md',
    `---\ntitle: "A"\ndate: 2020-01-02 10:00 +0100\ntags: [a, b]\naliases:\n  - /x\ncover: {image: a.png}\n---\n${BODY}`,
  ],
  [
    'a.md',
    `+++\ntitle = "A"\ndate = 2020-01-02T10:00:00\ntags = ["a", "b"]\nurl = "/:year/a"\n[params]\nauthor = "B"\n+++\n${BODY}`,
  ],
  ['a.xml', wxr([{ id: 1, tags: ['a'], body: '<div>A\n\n[caption]<img src="a">B[/caption]</div>' }])],
  ['a.json', JSON.stringify(ghostExport({ posts: [ghostPost(1)], tags: [{ id: 'a', name: 'A' }] }))],
])('survives damage to %s (%#)', (name, text) =>
  survives(damaged(text), (content) => scratchFile(name, content)),
);

it('survives any value in any front matter field or Ghost column', async () => {
  const names = [
    'title',
    'date',
    'tags',
    'draft',
    'aliases',
    'slug',
    'url',
    'author',
    'cover',
    'params',
    'html',
    'published_at',
  ];
  const values = fc.dictionary(fc.constantFrom(...names), fc.jsonValue({ maxDepth: 2 }));
  await survives(
    values.map((matter) => `---\n${JSON.stringify(matter)}\n---\n`),
    (content) => scratchFile('a.md', content),
  );
  await survives(
    values.map((columns) => JSON.stringify(ghostExport({ posts: [ghostPost(1, columns)] }))),
    (content) => scratchFile('a.json', content),
  );
});

it('survives damage to an exported article', async () => {
  await putArticle(fixture.database, { id: 'a', title: 'A', tags: ['b'], body: 'C', date: 5 });
  const { folder } = await exportArticles(fixture.database, { folder: scratchFolder() }, unattended);
  const file = `posts/${readdirSync(path.join(folder, 'posts'))[0]}`;
  let id = 0;
  await survives(damaged(readFileSync(path.join(folder, file), 'utf8')), (content) =>
    scratchSite({ [file]: content.replace('id: "a"', `id: "${id++}"`) }, folder),
  );
});

it('cuts any JSON into the records that JSON.parse finds', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 4 }))),
      fc.nat(2),
      async (posts, indent) => {
        const text = JSON.stringify(ghostExport({ posts }), undefined, indent);
        const found = [];
        for await (const rows of cutIntoRows(scratchFile('a.json', text)))
          found.push(...rows.map((row) => parseRow('', row)));
        expect(found).toEqual(JSON.parse(text).db[0].data.posts);
      },
    ),
    SETTINGS,
  ));

it('adds only paragraphs and line breaks to a classic body', () => {
  const pieces = fc.constantFrom(
    ...'a <>"\n',
    '\n\n',
    '<div>',
    '</div>',
    '<em>',
    '</em>',
    '<p>',
    '</p>',
    '<!--',
    '-->',
    '<script>',
    '</script>',
  );
  // A line break takes the place of the spaces around it.
  const bare = (html: string) => html.replace(/<\/?p>|<br>/g, '').replace(/ *\n */g, '\n');
  fc.assert(
    fc.property(fc.string({ unit: pieces, size: 'medium' }), (body) => {
      expect(bare(renderWordPressBody(body))).toBe(bare(body));
    }),
    { ...SETTINGS, numRuns: 2000 },
  );
});
