import { expect, test } from 'vitest';
import { playerOf, readEmbeds } from '../../common/blocks/embeds';

const YOUTUBE = 'https://www.youtube-nocookie.com/embed';

test.each([
  ['https://www.youtube.com/watch?v=abcdefghijk&si=tracking', `${YOUTUBE}/abcdefghijk`],
  ['https://youtu.be/abcdefghijk?t=1m30s', `${YOUTUBE}/abcdefghijk?start=90`],
  ['http://m.youtube.com/shorts/abcdefghijk', `${YOUTUBE}/abcdefghijk`],
  ['//www.youtube.com/embed/abcdefghijk?start=5', `${YOUTUBE}/abcdefghijk?start=5`],
  ['https://www.youtube.com/playlist?list=PL1', `${YOUTUBE}/videoseries?list=PL1`],
  ['https://www.youtube.com/embed/videoseries?list=PL1', `${YOUTUBE}/videoseries?list=PL1`],
  ['https://vimeo.com/123', 'https://player.vimeo.com/video/123?dnt=1'],
  ['https://vimeo.com/channels/birds/123#t=20s', 'https://player.vimeo.com/video/123?dnt=1#t=20s'],
  ['https://vimeo.com/123/0a1b?share=copy', 'https://player.vimeo.com/video/123?h=0a1b&dnt=1'],
  ['https://player.vimeo.com/video/123?h=0a1b', 'https://player.vimeo.com/video/123?h=0a1b&dnt=1'],
])('%s plays at %s, as does its page', (address, src) => {
  expect(playerOf(address)?.src).toBe(src);
  expect(playerOf(playerOf(address)!.page)?.src).toBe(src);
});

test.each([
  'https://www.youtube.com/@birds',
  'https://youtube.com.example.org/watch?v=abcdefghijk',
  'https://example.org/youtu.be/abcdefghijk',
  'https://vimeo.com/showcase/123',
  'javascript://youtu.be/abcdefghijk',
])('%s has no player', (address) => expect(playerOf(address)).toBeUndefined());

test.each([
  [
    ' https://example.org/a\r\n\r\nhttps://example.org/b\n',
    ['https://example.org/a', 'https://example.org/b'],
  ],
  [
    '<iframe width="560" src="https://www.youtube.com/embed/abcdefghijk?si=x" allowfullscreen></iframe>',
    ['https://www.youtube.com/watch?v=abcdefghijk'],
  ],
  [
    '<div><iframe src="https://player.vimeo.com/video/123?h=0a&amp;badge=0"></iframe></div><script src="https://example.org/p.js"></script>',
    ['https://vimeo.com/123/0a'],
  ],
  [
    '<script src="https://gist.github.com/someone/0a1b.js?file=a.c"></script>',
    ['https://gist.github.com/someone/0a1b'],
  ],
  ['See https://example.org/a', []],
  ['<p>Just <a href="https://example.org/">markup</a></p>', []],
  ['<iframe src="javascript:go()"></iframe>', []],
  ['', []],
])('%j embeds %j', (text, addresses) => {
  expect(readEmbeds(text).map(({ address }) => address)).toEqual(addresses);
});

test("a social network's code becomes a link that has the post's words", () => {
  const code = `<blockquote class="twitter-tweet"><p>A heron <a href="https://example.org/tag">#birds</a></p>
<a href="https://example.org/status/1">1 May</a></blockquote><script async src="https://example.org/w.js"></script>`;
  expect(readEmbeds(code)).toEqual([
    { address: 'https://example.org/status/1', title: 'A heron #birds 1 May' },
  ]);
});
