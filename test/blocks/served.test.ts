import { describe, expect, test } from 'vitest';
import {
  calloutHtml,
  codeHtml,
  downloadHtml,
  embedHtml,
  footnoteMarkHtml,
  footnotesHtml,
} from '../../common/blocks/stored-html';
import { htmlToText } from '../../common/html-text';
import { withBlocks } from '../../main/site/theme/blocks';
import { safeBody } from '../../main/site/theme/safe-body';

const served = async (html: string, isPreview = false) =>
  (await withBlocks(await safeBody(html), isPreview)).text;

describe('a video', () => {
  const video = embedHtml(
    { address: 'https://youtu.be/abcdefghijk?t=5', title: 'A "heron"' },
    { captionHtml: 'Dawn' },
  );

  test('is a lazy, sandboxed player that sets no cookies', async () => {
    const html = await served(video);
    expect(html).toContain(
      '<iframe src="https://www.youtube-nocookie.com/embed/abcdefghijk?start=5" title="A &quot;heron&quot;" loading="lazy"',
    );
    expect(html).toMatch(/ sandbox="(?![^"]*(top-navigation|forms))/);
    expect(html).toContain('<figcaption>Dawn</figcaption>');
  });

  test('in a frame that was written by hand gets the same terms', async () => {
    const html = await served(
      '<iframe src="https://player.vimeo.com/video/12?autoplay=1" width="640"></iframe>',
    );
    expect(html).toContain(
      '<iframe src="https://player.vimeo.com/video/12?dnt=1" title="Vimeo video" loading="lazy"',
    );
  });

  test('has the same box in the preview, without the frame', async () => {
    const html = await served(video, true);
    expect(html).toContain('<span class="player">');
    expect(html).not.toContain('<iframe');
  });
});

test('any other embed is a link, whose title stays text', async () => {
  expect(await served(embedHtml({ address: 'https://example.org/a?b&c', title: '<b>' }))).toBe(
    '<figure class="embed"><a href="https://example.org/a?b&amp;c"><span>&lt;b&gt;</span> <small>https://example.org/a?b&amp;c</small></a></figure>',
  );
  expect(await served(embedHtml({ address: 'javascript:go()', title: 'Go' }))).not.toContain('javascript');
});

test('a download keeps its file name, and a callout is a note', async () => {
  expect(await served(downloadHtml({ address: '/media/a.pdf', fileName: 'Map.pdf' }))).toBe(
    '<p class="download"><a href="/media/a.pdf" download="Map.pdf">Map.pdf</a> <small>PDF</small></p>',
  );
  expect(await served(calloutHtml('<p>a</p>'))).toContain('<aside class="callout note" role="note">');
});

test('only pictures in a gallery get a share by their shape', async () => {
  const picture = '<figure><img src="/a.png" width="300" height="200"></figure>';
  const html = await served(`<figure class="gallery">${picture}${picture}</figure>${picture}`);
  expect(html.match(/<figure[^>]*>/g)).toEqual([
    '<figure class="gallery">',
    '<figure style="--ratio:1.500">',
    '<figure style="--ratio:1.500">',
    '<figure>',
  ]);
});

test('footnotes are linked both ways, and numbered as the list is', async () => {
  const notes = footnotesHtml([
    { name: 'a', html: '<ul><li>Inner</li></ul><p>First</p>' },
    { name: 'b', html: 'Second' },
  ]);
  const html = await served(
    `<p>${footnoteMarkHtml('b', 7)}${footnoteMarkHtml('a', 7)}${footnoteMarkHtml('a', 7)}</p>${notes}`,
  );
  expect([...html.matchAll(/>(\d)<\/a><\/sup>/g)].map(([, number]) => number)).toEqual(['2', '1', '1']);
  expect(html).toMatch(/First&nbsp;<a href="#to-fn-a"[^>]*>[^<]*<\/a><\/p>/);
  const ids = [...html.matchAll(/ id="([^"]+)"/g)].map(([, id]) => id);
  const targets = new Set([...html.matchAll(/ href="#([^"]+)"/g)].map(([, id]) => id));
  expect(ids.sort()).toEqual([...targets].sort());
});

describe('code', () => {
  const CODE = 'const a = "</code><script>" && 1; // &amp;\n\tgo();';

  test('is coloured by its language, and reads the same', async () => {
    const html = await served(codeHtml(CODE, 'JS'));
    expect(html).toContain('<span class="code-keyword">const</span>');
    expect(html).not.toContain('<script');
    expect(htmlToText(html)).toBe(CODE);
  });

  test.each([
    ['with no language', codeHtml(CODE)],
    ['in an unknown language', codeHtml(CODE, 'constructor')],
    ['that holds markup', '<pre><code class="language-js">const <b>a</b></code></pre>'],
    ['that is a megabyte of spaces', `<pre class="language-js">${' '.repeat(1_000_000)}<b>a</b></pre>`],
    ['with a very long line', codeHtml(`const ${'a'.repeat(1000)}`, 'js')],
  ])('%s is left as it is', async (_, html) => {
    expect(await served(html)).toBe((await safeBody(html)).text);
  });
});
