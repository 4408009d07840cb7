import { expect, it } from 'vitest';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { attachment, postMeta, wxrFile } from '../support/wxr';

const { load, at } = importing(useDatabase());
const block = (name, html) => `<!-- wp:${name} -->${html}<!-- /wp:${name} -->`;
const embed = (address, caption = '') =>
  `<figure class="embed"><a href="${address}">${address}</a>${caption}</figure>`;
const picture = (name, caption = '') =>
  `<figure><img src="https://x.example/${name}.png" alt="">${caption}</figure>`;
const VIDEO = 'https://www.youtube.com/watch?v=abcdefghijk';
const MARK = '<sup class="footnote-ref"><a href="#fn-1">1</a></sup>';

async function imported(body, more = '') {
  const ofPost = (order) => `<wp:post_parent>1</wp:post_parent><wp:menu_order>${order}</wp:menu_order>`;
  const { notices } = await load(
    wxrFile([
      { id: 1, body, more },
      attachment(7, 'https://x.example/a.png', `${ofPost(2)}<excerpt:encoded>Sea</excerpt:encoded>`),
      attachment(8, 'https://x.example/b.png', ofPost(1)),
    ]),
  );
  return { ...(await at('/?p=1')), reasons: notices.map(({ reason }) => reason) };
}

it.each([
  [`Watch:\n${VIDEO}\nDone.`, `<p>Watch:</p>\n${embed(VIDEO)}\n<p>Done.</p>`],
  [`[embed width="5"]${VIDEO}[/embed]`, embed(VIDEO)],
  [`[youtube=${VIDEO}]`, embed(VIDEO)],
  ['[slideshare id=12&amp;doc=tea]', embed('https://www.slideshare.net/slideshow/embed_code/12')],
  ['[CodePen height=4 href=aB user=leaf]', embed('https://codepen.io/leaf/pen/aB')],
  [
    '<!-- wp:social-link {"url":"https://y.example/leaf"} /-->',
    '<!-- wp:social-link {"url":"https://y.example/leaf"} /--><li><a href="https://y.example/leaf">y.example</a></li>',
  ],
  ['[vimeo 1234 w=500]', embed('https://vimeo.com/1234')],
  ['[gist]https://gist.github.com/a/b1[/gist]', embed('https://gist.github.com/a/b1')],
  ['<script src="https://gist.github.com/a/b1.js?file=c"></script>', embed('https://gist.github.com/a/b1')],
  [block('paragraph', `<p>${VIDEO}</p>`), block('paragraph', embed(VIDEO))],
  [
    block(
      'embed',
      `<figure class="wp-block-embed is-x"><div class="w">\n${VIDEO}\n</div><figcaption>Tea</figcaption></figure>`,
    ),
    block('embed', embed(VIDEO, '<figcaption>Tea</figcaption>')),
  ],
  [
    '[caption align="alignleft"]<img src="//y.example/a.png"> Sea[/caption]',
    '<figure class="alignleft"><img src="//y.example/a.png"><figcaption>Sea</figcaption></figure>',
  ],
  [
    '[gallery ids=&quot;7,8&quot;]',
    `<figure class="gallery">\n${picture('a', '<figcaption>Sea</figcaption>')}\n${picture('b')}\n</figure>`,
  ],
  ['[gallery exclude="7"]', `<figure class="gallery">\n${picture('b')}\n</figure>`],
  [
    '[audio mp3="//y.example/a.mp3"][/audio]',
    '<figure><audio controls preload="metadata"><source src="//y.example/a.mp3"></audio></figure>',
  ],
  [
    block('shortcode', '[video src="//y.example/a.mp4" poster="//y.example/a.png"]'),
    block(
      'shortcode',
      '<figure><video controls preload="metadata" poster="//y.example/a.png"><source src="//y.example/a.mp4"></video></figure>',
    ),
  ],
  [
    `One\n\nTwo\n${block('separator', '<hr>')}\nThree`,
    `<p>One</p>\n\n<p>Two</p>\n${block('separator', '<hr>')}\n<p>Three</p>`,
  ],
  [
    'Old.[ref]A <b>book</b>[/ref]',
    `<p>Old.${MARK}</p>\n<section class="footnotes">\n<ol>\n<li id="fn-1">A <b>book</b></li>\n</ol>\n</section>`,
  ],
  [
    '[[gallery]] a[i] [sic] [video below] [youtube link]',
    '<p>[gallery] a[i] [sic] [video below] [youtube link]</p>',
  ],
  [`<pre>[gallery]\n${VIDEO}\n</pre>`, `<pre>[gallery]\n${VIDEO}\n</pre>`],
])('makes the blocks of the editor from %j', async (stored, body) => {
  expect(await imported(stored)).toMatchObject({ body, status: 'published' });
});

it("brings the block editor's footnotes, but not those of a hidden block", async () => {
  const mark = (id) => `<sup data-fn="${id}" class="fn"><a href="#${id}" id="${id}-link">9</a></sup>`;
  const hidden = `<!-- wp:paragraph {"metadata":{"blockVisibility":false}} --><p>${mark('a')}</p><!-- /wp:paragraph -->`;
  const notes = JSON.stringify([
    { id: 'a', content: 'Secret' },
    { id: 'b', content: 'A book' },
  ]);
  const { body } = await imported(
    hidden + block('paragraph', `<p>Old.${mark('b')}</p>`),
    postMeta('footnotes', notes),
  );
  expect(body).toContain(`Old.${MARK}`);
  expect(body).toContain('<ol>\n<li id="fn-1">A book</li>\n</ol>');
});

it.each([
  ['[tablepress id=3 /]', '[tablepress]', ''],
  [
    '[vc_row][vc_single_image image="8"]One[/vc_row]Two',
    '[vc_row]',
    `${picture('b')}\n<p>One</p>\n<p>Two</p>`,
  ],
  ['[button url="/shop" text="Buy"]', '[button]', '<p><a href="/shop">Buy</a></p>'],
  ['[site_map]', '[site_map]', '<p>[site_map]</p>'],
  ['[gallery ids="99"]', 'not in the export', ''],
  ['<!-- wp:latest-posts /-->', '"latest-posts"', '<!-- wp:latest-posts /-->'],
  ['<script>draw()</script>', '<script>', '<script>draw()</script>'],
])('names in the report what it cannot show of %j', async (stored, named, shown) => {
  const { body, reasons } = await imported(stored);
  expect(reasons).toContainEqual(expect.stringContaining(named));
  expect(body.replace(/>\s+/g, '>').trim()).toBe(shown.replace(/>\s+/g, '>'));
});

it('keeps what is sticky, and what a post told search engines', async () => {
  const more = `<wp:is_sticky>1</wp:is_sticky>${postMeta('_yoast_wpseo_metadesc', 'Tea &amp; cake')}${postMeta('rank_math_robots', 'a:1:{i:0;s:7:"noindex";}')}`;
  expect(await imported('Text', more)).toMatchObject({
    pinned: true,
    searchDescription: 'Tea & cake',
    noindex: true,
  });
});
