import { describe, expect, it, onTestFinished } from 'vitest';
import { deleteArticles } from '../../main/articles/delete-articles';
import { nameMedia } from '../../main/media/identify';
import { readDetails } from '../../main/media/store';
import { migrate } from '../../main/migrations';
import { openDatabase } from '../../main/redis/database';
import { unattended } from '../../main/task';
import { putArticle, typeBlogByHand } from '../support/articles';
import { serveBlog, soon } from '../support/blog';
import { useDatabase } from '../support/database';
import { decoded, encoded, fromPhone, putMedia, scene, withTags } from '../support/pictures';

const fixture = useDatabase();
const PHOTO = fromPhone(encoded(scene(1300, 130), 'jpg', { Q: 95 }), 'jpg');
const figure = (name, kind = '') => `<figure class="${kind}"><img src="/media/${name}" alt=""></figure>`;
const put = (fields) => putArticle(fixture.database, { id: 'a', slug: 'a', ...fields });
const bytesAt = async (blog, path) => Buffer.from(await (await fetch(blog.url + path)).arrayBuffer());

describe('a picture', () => {
  it('has dimensions, widths and lazy loading on its page, and a JPEG in feeds and share cards', async () => {
    const photo = await putMedia(fixture.database, PHOTO);
    const cover = await putMedia(fixture.database, encoded(scene(200, 100), 'webp'));
    await put({
      body: figure(photo, 'full'),
      cover: { src: `/media/${cover}`, alt: '"A" <b>', caption: '<i>' },
    });
    const blog = await serveBlog(fixture.database);
    const page = await blog.text('/posts/a');
    const address = `/media/${photo}`;
    expect(page).toContain(
      `loading="lazy" width="1300" height="130" srcset="${address}/480.webp 480w, ${address}/1080.webp 1080w, ${address} 1300w" sizes="100vw"`,
    );
    expect(page).toMatch(
      /alt="&quot;A&quot; &lt;b&gt;" loading="eager" width="200" height="100">.*&lt;i&gt;/,
    );
    expect(page).toContain(`<meta property="og:image" content="${blog.url}/media/${cover}/share.jpg">`);
    expect(await blog.text('/feed.xml')).toContain(`${blog.url}/media/${cover}/share.jpg`);
    expect((await blog.get(`/media/${cover}/share.jpg`)).headers['content-type']).toBe('image/jpeg');
    expect(decoded(await bytesAt(blog, `${address}/480.webp`)).width).toBe(480);
    expect((await blog.get(`${address}/details`)).status).toBe(404);
  });

  it('is public only while a public article uses it', async () => {
    const { database } = fixture;
    const name = await putMedia(database, PHOTO);
    const blog = await serveBlog(database);
    const statuses = () =>
      Promise.all(['', '/480.webp'].map(async (form) => (await blog.get(`/media/${name}${form}`)).status));
    const expectStatus = (status) => soon(statuses).toEqual([status, status]);

    await put({ status: 'draft', body: figure(name) });
    await put({ id: 'later', slug: 'later', status: 'scheduled', date: 4e9, body: figure(name) });
    expect(await statuses()).toEqual([404, 404]);
    for (const withdraw of [
      () => put({ status: 'draft' }),
      () => put({ body: '<p>Without it</p>' }),
      () => database.redis.set(database.keys.articleContent('a'), 'Rewritten by another program'),
      () => put({ status: 'trash' }).then(() => deleteArticles(database, { ids: ['a'] }, unattended)),
      () =>
        database.redis
          .del(database.keys.media(name))
          .then(() => database.redis.del(database.keys.mediaForms(name))),
    ]) {
      await put({ status: 'published', body: figure(name) });
      await expectStatus(200);
      expect((await blog.get(`/media/${name}`)).headers['cache-control']).toContain('private');
      await withdraw();
      await expectStatus(404);
    }
  });

  it("is public if another program's article uses it", async () => {
    const { database } = fixture;
    const name = await putMedia(database, PHOTO);
    await typeBlogByHand(database);
    await database.redis.set(database.keys.articleContent('body-2'), figure(name));
    expect((await (await serveBlog(database)).get(`/media/${name}`)).status).toBe(200);
  });
});

describe('a picture that 0.1.0 stored', () => {
  const sideways = withTags(PHOTO, 'jpg', '-Orientation#=6');
  const name = nameMedia(sideways);
  async function storeAsItCame() {
    await fixture.database.redis.set(fixture.database.keys.media(name), sideways);
    await put({ body: figure(name) });
  }

  it.each([false, true])(
    'keeps its address, and is clean at the first request (read-only: %s)',
    async (readOnly) => {
      await storeAsItCame();
      const database = await openDatabase({ url: fixture.url, readOnly });
      onTestFinished(database.close);
      const served = await bytesAt(await serveBlog(database), `/media/${name}`);
      expect([served.includes('SECRET'), decoded(served).width]).toEqual([false, 130]);
    },
  );

  it('gets its forms from the migration, which leaves the original', async () => {
    await storeAsItCame();
    await migrate(fixture.database, unattended);
    expect(await (await serveBlog(fixture.database)).text('/posts/a')).toContain('width="130" height="1300"');
    expect((await fixture.database.redis.getBuffer(fixture.database.keys.media(name))).equals(sideways)).toBe(
      true,
    );
  });

  it('is still shown, without its metadata, if it would be refused today', async () => {
    const cutShort = PHOTO.subarray(0, -2000);
    await fixture.database.redis.set(fixture.database.keys.media(nameMedia(cutShort)), cutShort);
    await put({ body: figure(nameMedia(cutShort)) });
    const served = await bytesAt(await serveBlog(fixture.database), `/media/${nameMedia(cutShort)}`);
    expect([served.includes('SECRET'), decoded(served).width]).toEqual([false, 1300]);
  });

  it('is not served as it came when an old backup puts it over a clean one', async () => {
    await putMedia(fixture.database, sideways);
    await storeAsItCame();
    const served = await bytesAt(await serveBlog(fixture.database), `/media/${name}`);
    expect([served.includes('SECRET'), decoded(served).width]).toEqual([false, 130]);
  });
});

it('completes a file whose sending was cut off after its bytes', async () => {
  const { database } = fixture;
  const pdf = Buffer.from('%PDF-1.7');
  await database.redis.set(database.keys.media(nameMedia(pdf, 'Tides.pdf')), pdf);
  const name = await putMedia(database, pdf, 'Tides.pdf');
  expect((await readDetails(database, name))?.value?.fileName).toBe('Tides.pdf');
});

it('serves a download so that it is saved under its name, and never runs as the site', async () => {
  const html = Buffer.from(`<script>alert(1)</script>${' '.repeat(4_100_000)}`);
  const name = await putMedia(fixture.database, html, 'Menü "1"\r\n.html');
  await put({ body: `<a href="/media/${name}">Menu</a>` });
  const { headers, body } = await (await serveBlog(fixture.database)).get(`/media/${name}`);
  expect(body === html.toString()).toBe(true);
  expect(headers).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': "attachment; filename*=UTF-8''Men%C3%BC%20%221%22%0D%0A.html",
    'content-security-policy': expect.stringContaining('sandbox'),
    'x-content-type-options': 'nosniff',
  });
});
