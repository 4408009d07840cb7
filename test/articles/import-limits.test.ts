import { expect, it } from 'vitest';
import { rubric } from '../support/cli';
import { useDatabase } from '../support/database';
import { ghostExport, ghostPost } from '../support/ghost';
import { importing } from '../support/importing';
import { scratchFile } from '../support/scratch';
import { scratchSite } from '../support/scratch-site';
import { wxr, wxrFile } from '../support/wxr';

const fixture = useDatabase();
const underSmallHeap = (...args) =>
  rubric(args, { url: fixture.url, env: { NODE_OPTIONS: '--max-old-space-size=384' } });
const ghostWith = (json) =>
  JSON.stringify(ghostExport({ posts: [ghostPost(1, { more: 0 })] })).replace('"more":0', `"more":${json}`);
const attributes = () => Array.from({ length: 500_000 }, (_, number) => `a${number}=""`).join(' ');

it.each([
  '[a b ',
  '[caption]',
  '[ref][b]',
  '<a href=x.',
  '= = ',
  '<script ',
  '\nhttp://a.example/ x',
  '<sup data-fn="',
])('imports a WordPress body that is %j many times over', async (piece) => {
  expect(await importing(fixture).load(wxrFile([{ id: 1, body: piece.repeat(50_000) }]))).toMatchObject({
    created: 1,
  });
});

it.each([
  ['"Post 1" has more than 1,000,000 elements', 'a.xml', () => wxr([{ id: 1, more: '<a/>'.repeat(5e6) }])],
  ['more than 100 attributes', 'a.xml', () => wxr([{ id: 1, more: `<a ${attributes()}/>` }])],
  ['more than 100,000 values', 'a.json', () => ghostWith(`[${'{},'.repeat(1e7)}{}]`)],
  ['more than 100,000 values', 'a.json', () => ghostWith(`[${'0,'.repeat(1e7)}0]`)],
  ['values outside its records', 'a.json', () => `{"posts":[${'[],'.repeat(1e7)}[]]}`],
  ['more than 1,000,000 records', 'a.json', () => `{"posts":[${'{},'.repeat(1e7)}{}]}`],
])('refuses a file that is too wide, and says: %s (%#)', async (message, name, content) => {
  expect(await underSmallHeap('import', scratchFile(name, content()))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

it.each([
  ['pieces of markup', `${'- '.repeat(10)}a\n`.repeat(150_000)],
  ['pieces of markup', '*a '.repeat(1_300_000)],
  ['@ signs', ' a@b.co'.repeat(500_000)],
  ['lines', '\n'.repeat(3_900_000)],
])('skips a Markdown file with too many %s (%#)', async (message, text) => {
  const { status, stdout } = await underSmallHeap(
    'import',
    scratchFile('a.md', `---\ntitle: A\n---\na${text}`),
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(`Skipped.*${message}.\n  a.md`)]);
});

it.each([
  ['1,000,000 values', '', () => `[${'{},'.repeat(1e7)}{}]`],
  ['1,000,000 lines and values', `more: [${'[],'.repeat(6e6)}]\n`, () => '[]'],
])('skips an exported article with more than %s', async (message, matter, comments) => {
  const folder = scratchSite({
    'rubric-export.json': '{"version":1,"posts":0,"pages":0,"comments":0,"images":0}',
    'posts/a.html': `---\nrubric: 1\nid: a\nkind: post\nstatus: draft\n${matter}---\n`,
    'posts/a.comments.json': comments(),
  });
  const { status, stdout } = await underSmallHeap('import', folder);
  expect([status, stdout]).toEqual([0, expect.stringContaining(message)]);
});

it('reads an exported article whose header has a value of 16 MB', async () => {
  const folder = scratchSite({
    'rubric-export.json': '{"version":1,"posts":0,"pages":0,"comments":0,"images":0}',
    'posts/a.html': `---\nrubric: 1\nid: a\nkind: post\nstatus: draft\nheader:\n  - ["k", "${'a'.repeat(16e6)}"]\n---\n`,
  });
  expect((await underSmallHeap('import', folder)).stdout).toContain('1 created');
});

it('reads an excerpt with hundreds of unclosed tags before thousands of paragraphs', async () => {
  const unclosed = Array.from({ length: 400 }, (_, id) => `<b id=${id}>`).join('');
  const more = `<excerpt:encoded><![CDATA[<p>${unclosed}${'<p>a'.repeat(3000)}]]></excerpt:encoded>`;
  expect((await underSmallHeap('import', scratchFile('a.xml', wxr([{ id: 1, more }])))).stdout).toContain(
    '1 created',
  );
});

it.each([0, 40])('refuses a row of 20 million commas after %i rows of links', async (rows) => {
  const content = `url,title\n${'https://example.com/,A\n'.repeat(rows)}${','.repeat(2e7)}\n`;
  expect(await underSmallHeap('links', 'import', scratchFile('a.csv', content))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Row ${rows + 2} has more than 1,000,000 characters`),
  });
});
