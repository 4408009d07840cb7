import { readdirSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { nowInSeconds } from '../../common/days';
import { readArticle } from '../../main/articles/read-articles';
import { publishDue } from '../../main/articles/scheduler';
import { fileNameOf } from '../../main/offline/drafts';
import { nextToPublish, publishShown } from '../../main/offline/publish-listed';
import { putArticle } from '../support/articles';
import { useDatabase } from '../support/database';
import { openDesk } from './desk';

const DAY = 86_400;
const fixture = useDatabase();
const stored = () => readArticle(fixture.database, 'x');
const put = (fields) => putArticle(fixture.database, { id: 'x', ...fields });
const waiting = async (desk) => (await desk.workspace.outbox()).map((pending) => pending.waiting);

async function deskWith(fields) {
  await put({ title: 'Title', body: '<p>One</p>\n<p>Two</p>', ...fields });
  const desk = await openDesk(fixture.url);
  await desk.fillMirror();
  return desk;
}

async function publishFromList(meanwhile?, ids = ['x']) {
  const desk = await openDesk(fixture.url);
  desk.online = true;
  const { articles, rest } = await nextToPublish(desk.workspace, ids);
  await meanwhile?.();
  return { ...(await publishShown(desk.workspace, articles)), rest };
}

describe('text that nobody has released', () => {
  it('stays on its computer while someone else unpublishes and republishes the post', async () => {
    const desk = await deskWith({ status: 'published' });
    await desk.edit('x', { title: 'Half a thought' });
    await put({ status: 'draft' });
    await desk.fillMirror();
    const { theirs } = await desk.workspace.behind('x');
    await desk.sync();
    const fields = { ...theirs, title: 'Half a thought' };
    await desk.workspace.edit({ id: 'x', previous: theirs, fields, release: false, caughtUp: true });
    await desk.restart();
    await desk.sync();
    await put({ status: 'published' });
    expect([(await stored()).title, await waiting(desk)]).toEqual(['Title', ['private']]);
  });

  it.each([
    ['unpublish', 'publish'],
    ['trash', 'restore', 'publish'],
  ])('stays there through %s and the way back, taken in the list', async (...actions) => {
    const desk = await deskWith({ status: 'published' });
    await desk.edit('x', { title: 'Half a thought' });
    for (const action of actions) {
      await desk.workspace.change('x', { action });
      await desk.sync();
    }
    expect(await stored()).toMatchObject({ title: 'Title', status: 'published' });
    expect((await desk.workspace.open('x')).fields.title).toBe('Half a thought');
  });

  it('does not go out with the resolution of an earlier Update', async () => {
    const desk = await deskWith({ status: 'published' });
    await desk.edit('x', { title: 'Mine' }, true);
    await desk.edit('x', { body: '<p>Half a thought</p>' });
    await put({ title: 'Theirs', excerpt: 'Theirs too' });
    await desk.sync();
    await desk.workspace.resolve('x', ['mine']);
    await desk.sync();
    expect(await stored()).toMatchObject({ title: 'Mine', body: '<p>One</p>\n<p>Two</p>' });
    expect((await desk.workspace.open('x')).fields).toMatchObject({
      excerpt: 'Theirs too',
      body: '<p>Half a thought</p>',
    });
  });

  it('does not go out by resolving a conflict in a draft that has been published since', async () => {
    const desk = await deskWith({ status: 'draft' });
    await desk.edit('x', { title: 'Half a thought' });
    await put({ title: 'Theirs' });
    await desk.sync();
    await put({ status: 'published' });
    await desk.workspace.resolve('x', ['mine']);
    await desk.sync();
    expect([(await stored()).title, await waiting(desk)]).toEqual(['Theirs', ['private']]);
  });

  it('does not go out with a Publish that was taken back', async () => {
    const desk = await deskWith({ status: 'draft' });
    await desk.edit('x', { title: 'Too soon', status: 'published' }, true);
    await desk.edit('x', { status: 'draft' }, true);
    await put({ status: 'published' });
    await desk.sync();
    expect([(await stored()).title, await waiting(desk)]).toEqual(['Title', ['private']]);
  });

  it.each([{ status: 'published' }, { status: 'scheduled', date: 4e9 }])(
    'is shown first to a colleague who makes an older text $status',
    async (step) => {
      const desk = await deskWith({ status: 'draft' });
      await desk.edit('x', step, true);
      await put({ excerpt: 'Half a thought' });
      await desk.sync();
      expect([(await stored()).status, await waiting(desk)]).toEqual(['draft', ['conflict']]);
      await desk.workspace.resolve('x', ['mine']);
      await desk.sync();
      expect(await stored()).toMatchObject({ ...step, excerpt: 'Half a thought' });
    },
  );

  it.each([
    ['a colleague', () => put({ title: 'Half a thought' })],
    ['another program', () => fixture.database.redis.set(fixture.database.keys.articleContent('x'), 'Half')],
  ])('is not published from the list if %s wrote it after the list showed the text', async (_, write) => {
    await put({ status: 'draft' });
    expect(await publishFromList(write)).toMatchObject({ published: 0 });
    expect((await stored()).status).toBe('draft');
  });

  it('is left for the next round if the list has not shown it', async () => {
    const ids = Array.from({ length: 53 }, (_, at) => `n${at}`);
    for (const id of ids) await put({ id, title: id, status: id === 'n0' ? 'published' : 'draft' });
    expect(await publishFromList(undefined, ids)).toMatchObject({ published: 50, rest: ['n51', 'n52'] });
    expect((await readArticle(fixture.database, 'n51')).status).toBe('draft');
  });
});

it('says which slugs got a number when the list published them', async () => {
  await put({ id: 'first', title: 'Tides' });
  await put({ title: 'Tides', status: 'draft' });
  expect((await publishFromList()).newAddresses).toEqual([
    '“Tides” is at /posts/tides-2. /posts/tides is the address of “Tides”.',
  ]);
});

describe.each([0, 2])('on a computer whose clock is %i days ahead', (days) => {
  function setClock() {
    const now = nowInSeconds();
    vi.useFakeTimers({ toFake: ['Date'], now: (now + days * DAY) * 1000, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    return { tomorrow: now + DAY };
  }

  it("the scheduler leaves tomorrow's post alone", async () => {
    await put({ status: 'scheduled', date: setClock().tomorrow });
    expect(await publishDue(fixture.database)).toBe(0);
  });

  it('Publish schedules a draft that is dated tomorrow, in the list and in the editor', async () => {
    const { tomorrow } = setClock();
    const desk = await deskWith({ status: 'draft', date: tomorrow });
    expect(await publishFromList()).toMatchObject({ scheduled: 1 });
    expect(await stored()).toMatchObject({ status: 'scheduled', date: tomorrow });
    await put({ status: 'draft' });
    await desk.fillMirror();
    await desk.edit('x', { status: 'published' }, true);
    await desk.sync();
    expect(await stored()).toMatchObject({ status: 'scheduled', date: tomorrow });
  });

  it("Publish now gives a post today's date", async () => {
    const { tomorrow } = setClock();
    const desk = await deskWith({ status: 'scheduled', date: tomorrow });
    await desk.workspace.change('x', { action: 'publishNow' });
    await desk.sync();
    const { status, date } = await stored();
    expect([status, Math.round((tomorrow - date) / DAY)]).toEqual(['published', 1]);
  });
});

it('fetches a text again whose file in the mirror was emptied', async () => {
  const desk = await deskWith({});
  const [server] = readdirSync(path.join(desk.dataFolder, 'servers'));
  truncateSync(path.join(desk.dataFolder, 'servers', server, 'mirror-1', fileNameOf('x')));
  await desk.restart();
  await desk.fillMirror();
  expect((await desk.workspace.open('x'))?.fields.body).toBe('<p>One</p>\n<p>Two</p>');
});
