import { describe, expect, it } from 'vitest';
import { mediaIn } from '../../common/media';
import { downloadFrom } from '../../main/articles/import/download';
import { importArticles } from '../../main/articles/import/import-articles';
import { unattended } from '../../main/task';
import { serveBlog } from '../support/blog';
import { rubric, rubricJson } from '../support/cli';
import { useDatabase } from '../support/database';
import { serveFiles } from '../support/file-server';
import { ghostExport, ghostPost } from '../support/ghost';
import { importing } from '../support/importing';
import { scratchFile } from '../support/scratch';
import { png, scratchSite } from '../support/scratch-site';
import { attachment, wxr } from '../support/wxr';

const fixture = useDatabase();
const { load, at } = importing(fixture);
const UPLOADS = '/wp-content/uploads/2020/01';

it("takes uploads under any of the site's addresses, and their old addresses lead to them", async () => {
  const body = `<img src="https://i0.wp.com/blog.example${UPLOADS}/a-300x200.png?w=300" srcset="x 2x">
    <img src="https://tea.files.wordpress.com/2020/01/a.png"> <img src="https://d1.cloudfront.net${UPLOADS}/a.png">
    <img src="https://earlier.example${UPLOADS}/a.png"> <div style="background-image:url(${UPLOADS}/a.png)"></div>
    <a href="${UPLOADS}/Men%C3%BC.pdf#page=2">Menu</a> [audio src="https://blog.example${UPLOADS}/talk.mp3"]`;
  const folder = scratchSite({
    'export.xml': wxr([{ id: 1, body }, attachment(2, `https://blog.example${UPLOADS}/a.png`)]),
    'uploads/2020/01/a.png': png('a'),
    'uploads/2020/01/Menü.pdf': 'menu',
    'uploads/2020/01/talk.mp3': '0123456789',
  });
  expect(await load(`${folder}/export.xml`)).toMatchObject({ images: 3, notices: [], missingFiles: [] });
  const stored = (await at('/?p=1')).body;
  expect(stored).not.toMatch(/2020|srcset/);
  expect(stored).toContain('.pdf#page=2"');

  const { get } = await serveBlog(fixture.database);
  const [picture, menu, talk] = mediaIn(stored).map((name) => `/media/${name}`);
  for (const old of [`${UPLOADS}/a.png`, `${UPLOADS}/a-1024x768.png`, '/2020/post-2/'])
    expect((await get(old)).headers.location, old).toBe(picture);
  expect((await get(`${UPLOADS}/Men%C3%BC.pdf`)).headers.location).toBe(menu);

  const part = async (range) => {
    const { status, body, headers } = await get(talk, { headers: { range } });
    return [status, body, headers['content-range']];
  };
  expect(await part('bytes=2-4')).toEqual([206, '234', 'bytes 2-4/10']);
  expect(await part('bytes=8-')).toEqual([206, '89', 'bytes 8-9/10']);
  expect(await part('bytes=-3')).toEqual([206, '789', 'bytes 7-9/10']);
  expect(await part('bytes=10-')).toEqual([416, '', 'bytes */10']);
  expect(await part('bytes=0-1,4-5')).toEqual([200, '0123456789', undefined]);
});

it("takes Ghost's recordings and downloads, and keeps them when the folder is gone", async () => {
  const html =
    '<audio src="__GHOST_URL__/content/media/a.mp3"></audio><a href="__GHOST_URL__/content/files/b.zip">B</a>';
  const json = JSON.stringify(ghostExport({ posts: [ghostPost(1, { html })] }));
  const folder = scratchSite({ 'ghost.json': json, 'content/media/a.mp3': 'a', 'content/files/b.zip': 'b' });
  await load(`${folder}/ghost.json`);
  expect((await at('/post-1')).body).toMatch(
    /^<audio src="\/media\/\w+\.mp3" controls>.*"\/media\/\w+\.zip"/,
  );
  expect(await load(scratchFile('ghost.json', json))).toMatchObject({ unchanged: 1, notices: [] });
});

it('stores a picture that is written into its address, so that it loses its metadata', async () => {
  const inline = (bytes) => `<img src="data:image/png;base64,${bytes.toString('base64')}">`;
  const body = inline(png('a')) + inline(Buffer.from('damaged'));
  expect(await load(scratchFile('export.xml', wxr([{ id: 1, body }])))).toMatchObject({
    images: 1,
    notices: [{ item: 'post 1 "Post 1": a picture in its text' }],
  });
  expect((await at('/?p=1')).body).toMatch(/^<p><img src="\/media\/\w{64}\.png"><img/);
});

it('publishes no file that the old site kept back', async () => {
  const links = (...addresses) => addresses.map((address) => `<a href="${address}">File</a>`).join('');
  const page = `---\ndate: 2020-01-02\n---\n${links('/notes/pay.csv', '/_data/staff.csv', '/_config.yml')}`;
  const secrets = {
    'notes/pay.csv': 'a',
    '_data/staff.csv': 'b',
    'uploads/woocommerce_uploads/book.pdf': 'c',
  };
  const body = links(
    '/notes/pay.csv',
    '/wp-content/uploads/..%2Fnotes/pay.csv',
    '/wp-content/uploads/woocommerce_uploads/book.pdf',
  );
  const reports = [
    await load(
      scratchSite({ ...secrets, '_config.yml': 'exclude: [notes]', '_posts/2020-01-02-a.md': page }),
    ),
    await load(scratchSite({ ...secrets, 'hugo.toml': 'title = "A"', 'content/posts/b.md': page })),
    await load(`${scratchSite({ ...secrets, 'export.xml': wxr([{ id: 1, body }]) })}/export.xml`),
  ];
  expect(reports).toMatchObject(Array(3).fill({ posts: 1, images: 0 }));
});

describe('downloading', () => {
  const exportOf = (site, ...addresses) =>
    scratchFile(
      'export.xml',
      wxr(
        addresses.map((address, index) => ({ id: index + 1, body: `<a href="${address}">File</a>` })),
      ).replaceAll('https://blog.example', site.url),
    );
  const fetching = (file, fetchFrom) =>
    importArticles(fixture.database, { paths: [file], fetchFrom }, unattended);

  it('asks only confirmed hosts, and goes on where it stopped', async () => {
    const other = await serveFiles({ '/moved.pdf': 'moved' });
    const files = {
      [`${UPLOADS}/a.pdf`]: 'a',
      [`${UPLOADS}/b.pdf`]: (response) => response.destroy(),
      [`${UPLOADS}/c.pdf`]: (response) =>
        response.writeHead(302, { location: `${other.url}/moved.pdf` }).end(),
    };
    const site = await serveFiles(files);
    const file = exportOf(site, ...Object.keys(files), `${other.url}${UPLOADS}/theirs.pdf`);
    expect((await load(file)).missingFiles).toEqual([{ host: site.host, files: 3 }]);
    expect(site.requests).toEqual([]);

    const { images, notices } = await fetching(file, [site.host]);
    expect([images, other.requests]).toEqual([1, []]);
    expect(notices.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('could not be reached'),
      expect.stringContaining(`moved to ${other.host}, which you have not confirmed`),
    ]);

    files[`${UPLOADS}/b.pdf`] = 'b';
    site.requests.length = 0;
    expect(await fetching(file, [site.host, other.host])).toMatchObject({ updated: 2, notices: [] });
    expect([site.requests, other.requests]).toEqual([
      [`${UPLOADS}/b.pdf`, `${UPLOADS}/c.pdf`],
      ['/moved.pdf'],
    ]);
    expect(await load(file)).toMatchObject({ unchanged: 4, missingFiles: [] });
  });

  it.each([
    ['status 404', undefined],
    ['a web page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('Sign in')],
    ['larger than 50 MB', (response) => response.writeHead(200, { 'content-length': 6e7 }).write('start')],
    ['redirects more than 5 times', (response) => response.writeHead(302, { location: '/a' }).end()],
  ])('refuses an answer and says: %s', async (reason, served) => {
    const site = await serveFiles({ '/a': served });
    await expect(downloadFrom([site.url], unattended.signal)('/a')).rejects.toThrow(reason);
  });

  it('gives up on an answer that never ends', async () => {
    const site = await serveFiles({ '/a': (response) => response.write('start') });
    await expect(downloadFrom([site.url], unattended.signal, 0.05)('/a')).rejects.toThrow('took more than');
  });

  it('is done on the command line only for hosts that are named', async () => {
    const site = await serveFiles({ [`${UPLOADS}/a.pdf`]: 'a' });
    const file = exportOf(site, `${UPLOADS}/a.pdf`);
    const options = { url: fixture.url };
    expect((await rubric(['import', file], options)).stdout).toContain(`--allow-host ${site.host}  (1 file)`);
    expect([(await rubric(['import', '--fetch-media', file], options)).status, site.requests]).toEqual([
      2,
      [],
    ]);
    expect(
      await rubricJson(['import', '--fetch-media', '--allow-host', site.host, file], options),
    ).toMatchObject({ images: 1 });
  });
});
