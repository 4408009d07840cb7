import { expect, it } from 'vitest';
import { HUGO_TEXTS, hugoSiteWith, JEKYLL_TEXTS, jekyllSiteWith } from '../generators/template-sites';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { scratchSite } from '../support/scratch-site';

const { load, at } = importing(useDatabase());

it.each([
  ...HUGO_TEXTS.map(([text, html]) => [text, html, hugoSiteWith(text)]),
  ...JEKYLL_TEXTS.map(([text, html]) => [text, html, jekyllSiteWith(text)]),
])('renders %j', async (_text, html, files) => {
  await load(scratchSite(files));
  expect(await at('/posts/a')).toMatchObject({ status: 'published', body: expect.stringContaining(html) });
});

it.each([
  ['"local" is not known', hugoSiteWith('{{< local >}}Notes{{< /local >}}')],
  ['"locked" is not known', hugoSiteWith('{{% locked "word" %}}Notes{{% /locked %}}')],
  ['"members" is not known', jekyllSiteWith('{% members %}Notes{% endmembers %}')],
  ['Liquid cannot be rendered', jekyllSiteWith('{% if page.ready %}Notes')],
  ['Liquid cannot be rendered', jekyllSiteWith('Notes{% for a in (1..999999999) %}a{% endfor %}')],
])('makes a draft of text that template code may have hidden, and says: %s', async (reason, files) => {
  const { notices } = await load(scratchSite(files));
  expect(notices).toContainEqual({
    item: expect.stringMatching(/a\.md$/),
    reason: expect.stringContaining(reason),
  });
  expect(await at('/posts/a')).toMatchObject({ status: 'draft', body: expect.stringContaining('Notes') });
});

it("reads no file for Liquid, and names each of the site's includes once in an article", async () => {
  const text =
    '{% include note.html %}{% include note.html %}{% include_relative b.txt %}{% render "b.txt" %}End';
  const { notices } = await load(scratchSite({ ...jekyllSiteWith(text), '_posts/b.txt': 'Private' }));
  expect((await at('/posts/a')).body).toBe('<p>End</p>\n');
  expect(notices.map(({ reason }) => /"(.*)"/.exec(reason)[1])).toEqual(['note.html', 'b.txt']);
});

it.each([
  ['nest more than 32 deep', hugoSiteWith(`${'{{< frame >}}'.repeat(40)}a${'{{< /frame >}}'.repeat(40)}`)],
  ['more than 20,000 shortcodes', hugoSiteWith('{{< a >}}'.repeat(30_000))],
  ['more than 20,000 Liquid tags', jekyllSiteWith('{{ a }}'.repeat(30_000))],
])('skips a page whose template code is past a limit: %s', async (reason, files) => {
  expect((await load(scratchSite(files))).skipped).toMatchObject([
    { reason: expect.stringContaining(reason) },
  ]);
});

it("keeps the code in Octopress's codeblock as code, with its title and its source", async () => {
  const text =
    '{% codeblock main.cpp start:3 https://code.example/a %}\n#include <vector>\n\n# *a*\n{% endcodeblock %}\n' +
    '{% codeblock lang:html %}\n<script>go()</script>\n{% endcodeblock %}';
  expect((await load(scratchSite(jekyllSiteWith(text)))).notices).toEqual([]);
  const { body } = await at('/posts/a');
  expect(body).toContain('<a href="https://code.example/a">main.cpp</a>');
  expect(body).toContain('<code class="language-cpp">#include &lt;vector&gt;\n\n# *a*');
  expect(body).toContain('<code class="language-html">&lt;script&gt;go()&lt;/script&gt;');
});
