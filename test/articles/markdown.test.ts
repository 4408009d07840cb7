import { renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it, vi } from 'vitest';
import { mediaIn } from '../../common/media';
import { titlesOf } from '../support/articles';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { png, scratchSite } from '../support/scratch-site';

const fixture = useDatabase();
const { load, at } = importing(fixture);
const seconds = (date) => Date.parse(date) / 1000;
const post = (matter, text = 'Text') => `---\ndate: 2020-01-02\n${matter}\n---\n${text}`;

it('reads a Hugo site', async () => {
  const site = scratchSite({
    'hugo.toml':
      'baseURL = "https://blog.example/"\ntimeZone = "Asia/Tehran"\n[permalinks]\nblog = "/:year/:slug/"',
    'content/_index.md': '+++\ntitle = "Home"\n+++',
    'content/about.md':
      '---\ntitle: About\n---\nSee [it]({{< ref "first#top" >}}) and [it](blog/first/index.md).',
    'content/blog/first/index.md':
      '+++\nTitle = "First one"\ndate = 2023-03-01T10:00:00\ntags = ["a b", 7]\ncategories = "Long Reads"\naliases = ["/old.html", "near"]\n+++\n![](sea%201.png) ![](/logo.png)',
    'content/blog/first/sea 1.png': png('sea'),
    'content/inner/_index.md': '---\ncascade:\n  draft: true\n---',
    'content/inner/hidden.md': post('title: Hidden'),
    'static/logo.png': png('logo'),
    'themes/x/README.md': post('title: Not content'),
  });
  const report = await load(site);
  expect(report).toMatchObject({ posts: 2, pages: 1, images: 2, notices: [] });
  expect(report.skipped.map(({ item }) => item)).toEqual(['content/_index.md', 'content/inner/_index.md']);
  const first = await at('/2023/first-one');
  expect(first).toMatchObject({
    ...{ url: '/posts/first', tags: ['a b', '7', 'Long Reads'], date: seconds('2023-03-01T10:00:00+03:30') },
    aliases: ['/2023/first-one', '/old.html', '/2023/near', '/posts/first'],
  });
  expect(mediaIn(first.body)).toHaveLength(2);
  expect((await at('/about')).body).toBe(
    '<p>See <a href="/2023/first-one/#top">it</a> and <a href="/2023/first-one/">it</a>.</p>\n',
  );
  expect(await titlesOf(fixture.database)).toEqual(['First one']);
  expect(await load(path.join(site, 'content/blog/first/index.md'))).toMatchObject({
    posts: 1,
    unchanged: 1,
  });
});

it('reads a Jekyll site', async () => {
  const site = scratchSite({
    '_config.yml': 'exclude: [notes/]\ndefaults:\n- scope: {path: _posts/own}\n  values: {published: false}',
    '_posts/2019-04-13-one.markdown':
      '---\ntitle: 1.10\ntags: no ruby\ncategory: Long Reads\nredirect_from: /was\n---\n![]({{ site.baseurl }}/assets/a.png)',
    '_posts/2019-04-14-two.md':
      '---\ntags: Street Food, tea\npermalink: /second/\n---\n[x]({% post_url 2019-04-13-one %})',
    '_posts/own/2019-04-15-mine.md': '---\n---\n',
    '_drafts/idea.md': '---\ntitle: Idea\n---\n',
    '_site/about.html': post('title: Built'),
    '_recipes/soup.md': post('title: Soup'),
    'notes/todo.md': post('title: Excluded'),
    'about.md': '---\ntitle: About\n---\n',
    'assets/a.png': png('a'),
  });
  expect(await load(site)).toMatchObject({
    posts: 4,
    pages: 1,
    images: 1,
    skipped: [{ item: '_recipes' }, { item: 'notes' }],
  });
  expect(await at('/was')).toMatchObject({
    title: '1.10',
    tags: ['no', 'ruby', 'Long Reads'],
    date: seconds('2019-04-13'),
  });
  expect(await at('/second')).toMatchObject({
    tags: ['Street Food', 'tea'],
    body: '<p><a href="/long%20reads/2019/04/13/one.html">x</a></p>\n',
  });
  expect([(await at('/long reads/2019/04/13/one.html')).slug, (await at('/about.html')).kind]).toEqual([
    'one',
    'page',
  ]);
  expect(await titlesOf(fixture.database)).toEqual(['two', '1.10']);
});

it('knows the files of a moved folder again, and tells those of two sites apart', async () => {
  const folder = scratchSite({ 'en/a.md': post('title: A'), 'fr/a.md': post('title: Un') });
  expect(await load(folder)).toMatchObject({ created: 2 });
  renameSync(folder, `${folder}-moved`);
  expect(await load(`${folder}-moved`)).toMatchObject({ unchanged: 2 });
  expect(await load(scratchSite({ 'en/a.md': '---\ndate: 2021-01-01\n---\n' }))).toMatchObject({
    created: 1,
  });
});

it.each([
  ['draft: true', 0],
  ['Draft: "Yes"', 0],
  ['published: false', 0],
  ['draft: perhaps', 1],
  ['private: true', 1],
  ['publish: false', 1],
  ['isDraft: true', 1],
  ['visibility: paid', 1],
  ['password: x', 1],
  ['expiryDate: 2021-01-01', 1],
  ['build: {render: never}', 1],
  ['publishDate: 2999-01-01', 0],
])('does not publish a file that says %s', async (line, notices) => {
  const report = await load(scratchSite({ 'a.md': post(line) }));
  expect([report.created, report.notices.length, await titlesOf(fixture.database)]).toEqual([1, notices, []]);
});

it('makes drafts of what a plain folder keeps under drafts', async () => {
  await load(scratchSite({ 'Drafts/a.md': post('title: Unfinished'), 'b.md': post('title: Done') }));
  expect(await titlesOf(fixture.database)).toEqual(['Done']);
});

it('makes a draft of a plain note, titled by its heading', async () => {
  await load(scratchSite({ 'note.md': '# A note\nText[^1]\n\n## Two words\n\n[^1]: Small' }));
  const { title, status, body } = await at('/posts/note');
  expect([title, status]).toEqual(['A note', 'draft']);
  expect(body).toMatch(/^<p>Text<sup.*<h2 id="two-words">.*Small/s);
});

it.each([
  [
    '{% highlight js %}\na < b\n{% endhighlight %}',
    '<pre><code class="language-js">a &lt; b\n</code></pre>',
    0,
  ],
  ['{{< highlight go >}}\nx\n{{< /highlight >}}', '<pre><code class="language-go">x\n</code></pre>', 0],
  ['{% raw %}{{ a }}{% endraw %}{% comment %}Secret{% endcomment %}', '<p>{{ a }}</p>', 0],
  ['`{{</* x */>}}` `{% if %}`', '<p><code>{{&lt; x &gt;}}</code> <code>{% if %}</code></p>', 0],
  ['```\n{% raw %}\n{{ a }}\n{% endraw %}\n```', '<pre><code>{{ a }}\n</code></pre>', 0],
  [
    '{{< figure src="//a.example/b" caption="<b" >}}',
    '<figure><img src="//a.example/b" alt=""><figcaption>&lt;b</figcaption></figure>',
    0,
  ],
  [
    '{{< vimeo 7 >}}',
    '<figure class="embed"><a href="https://vimeo.com/7">https://vimeo.com/7</a></figure>',
    0,
  ],
  ['{{<note kind>}}Mind{{</note>}}', '<p>Mind</p>', 1],
  ['{% include a.html %}{{ page.title }}', '<p>a</p>', 1],
  ['Write {{ name }} in Vue', '<p>Write {{ name }} in Vue</p>', 0],
])('renders or reports the template code %j', async (text, html, notices) => {
  const report = await load(scratchSite({ 'a.md': post('', text) }));
  expect([(await at('/posts/a')).body.trim(), report.notices.length]).toEqual([html, notices]);
});

it('reads nothing outside the folder', async () => {
  const outer = scratchSite({
    'secret.png': png('secret'),
    'secret.md': post('title: Secret'),
    'site/a.md': post('', '![](../secret.png) ![](link.png) ![](/%2e%2e/secret.png) ![](a.md)'),
  });
  symlinkSync(path.join(outer, 'secret.png'), path.join(outer, 'site/link.png'));
  symlinkSync(path.join(outer, 'secret.md'), path.join(outer, 'site/link.md'));
  symlinkSync(outer, path.join(outer, 'site/up'));
  const report = await load(path.join(outer, 'site'));
  expect(report).toMatchObject({
    posts: 1,
    images: 0,
    skipped: [{ reason: 'It lies outside the imported folder.' }],
  });
  expect(report.notices).toHaveLength(4);
});

it.each([
  ['---\ntitle: a: b\n---\n', 'YAML is broken (bad indentation of a mapping entry at line 2'],
  ['---\na: &a [*a]\n---\n', 'nests more than 64 deep'],
  ['+++\ntitle = a\n+++\n', 'TOML is broken'],
  ['---\ntitle: a\n', 'does not end'],
  ['', 'is empty'],
  ['---\ntitle: a\ndraft:true\n---\n', 'YAML is broken'],
  ['---js\n{title: process.exit()}\n---\n', 'code is never run'],
  ['---\ndate: 01/02/2024\n---\n', 'either number could be the month'],
  ['---\ndate: 2024-02-30\n---\n', 'is not a date'],
  [Buffer.from('---\ntitle: Café\n---\n', 'latin1'), 'not UTF-8'],
])('skips %j with the reason, and goes on', async (content, reason) => {
  expect(await load(scratchSite({ 'a.md': content, 'b.md': post('') }))).toMatchObject({
    created: 1,
    skipped: [{ item: 'a.md', reason: expect.stringContaining(reason) }],
  });
});

it("reads YAML's merges, tags and repeated names", async () => {
  await load(
    scratchSite({
      'a.md': post('base: &base {author: Desk}\n<<: *base\ntitle: A\ntitle: !!str 2\ntags: !set [b]'),
    }),
  );
  expect(await at('/posts/a')).toMatchObject({ author: 'Desk', title: '2', tags: ['b'] });
});

it('reads a file saved on Windows as the same', async () => {
  const text = post('title: A\ntags:\n  - b', 'One\n\n    two\n');
  await load(scratchSite({ 'a.md': text }));
  expect(await load(scratchSite({ 'a.md': `\ufeff${text.replaceAll('\n', '\r\n')}` }))).toMatchObject({
    unchanged: 1,
  });
});

it("tells what has expired and what is due by Redis's clock, whatever this computer's says", async () => {
  const site = scratchSite({
    'gone.md': '---\ndate: 2020-01-01\nexpiryDate: 2021-01-01\n---\nText',
    'due.md': '---\ndate: 2021-01-01\n---\nText',
  });
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.UTC(2020, 5));
  await load(site).finally(() => clock.mockRestore());
  expect([(await at('/posts/gone')).status, (await at('/posts/due')).status]).toEqual(['draft', 'published']);
});
