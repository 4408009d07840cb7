import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { readArticle } from '../../main/articles/read-articles';
import { toRubricError } from '../../main/failures';
import { createLink } from '../../main/links/create';
import { readLinks } from '../../main/links/link';
import { readStatistics } from '../../main/links/statistics';
import { visitReport } from '../../main/visits/report';
import { unattended } from '../../main/task';
import { ingestLogs } from '../../main/traffic/files/ingest';
import { lastDays, utcDay } from '../../common/days';
import { bodyOf, listedTitles, testWindow } from '../e2e/fixtures';
import { openDesk } from '../offline/desk';
import { putArticle, titlesOf } from '../support/articles';
import { spawnRubric } from '../support/cli';
import { asLog, logLine, MAY_17 } from '../support/log-lines';
import { until } from '../support/redis-server';
import { scratchFile } from '../support/scratch';
import { serveRubric, visit } from '../support/site';

// Each workload sets itself up, and returns `step`, which is repeated while the faults go on, and `verify`.
// For the faults to aim at, `writes` is text in the script calls that it writes with, and `hotKeys` are its keys.

/** An outage or a refusal is an answer. Any other failure is a bug. */
function unlessUnavailable(thrown) {
  if (!['offline', 'refused'].includes(toRubricError(thrown).code)) throw thrown;
}

/** Two computers type into their own paragraphs of one draft, and publish new articles. */
async function editors({ url, database, random }) {
  const names = ['left', 'right'];
  const words = { left: [], right: [] };
  const body = () => names.map((name) => `<p>${[...words[name], name].join(' ')}</p>\n`).join('');
  await putArticle(database, { id: 'shared', title: 'Shared', status: 'draft', body: body() });
  const desks = {};
  for (const name of names) {
    desks[name] = await openDesk(url);
    await desks[name].fillMirror();
    desks[name].online = true;
  }
  const published = [];

  return {
    writes: 'revisions:shared',
    hotKeys: [database.keys.articleHeader('shared')],
    async step() {
      const name = random.pick(names);
      const desk = desks[name];
      const word = `w${words[name].length}`;
      await desk.edit('shared', (fields) => ({ body: fields.body.replace(`${name}</p>`, `${word} $&`) }));
      words[name].push(word);
      if (random.next() < 0.2) {
        const id = `post ${published.push(`post ${published.length}`) - 1}`;
        await desk.edit(id, { title: id, tags: ['faults', name], status: 'published', date: 1 }, true);
      }
      await desk.workspace.sync.send();
    },
    async verify() {
      for (const { workspace } of Object.values(desks)) await expect.poll(workspace.outbox).toEqual([]);
      expect((await readArticle(database, 'shared')).body).toBe(body());
      expect((await titlesOf(database, { expression: 'faults' })).sort()).toEqual(published.sort());
    },
  };
}

/** Links are made and clicked through `rubric serve`. Every redirect is one click. */
async function clicks({ url, database, random }) {
  const visits = new Map();
  async function addLink() {
    const { code } = await createLink(database, {
      url: 'https://example.org/',
      code: `link${random.integer(0, 1e9)}`,
    });
    visits.set(code, 0);
  }
  while (visits.size < 6) await addLink();
  const server = await serveRubric(url);
  onTestFinished(() => server.stop('SIGKILL').then(() => undefined));

  async function click(code) {
    const { status } = await visit(`${server.url}/${code}`);
    expect([302, 503]).toContain(status);
    if (status === 302) visits.set(code, visits.get(code) + 1);
  }
  return {
    writes: 'counted:',
    hotKeys: [database.keys.link([...visits.keys()][0]), database.keys.clickVisitDays('all')],
    async step() {
      const pick = random.zipf([...visits.keys()]);
      await Promise.all([
        click(pick()),
        click(pick()),
        random.next() < 0.1 && addLink().catch(unlessUnavailable),
      ]);
    },
    async verify() {
      expect((await server.stop()).status).toBe(0);
      const links = await readLinks(database, [...visits.keys()]);
      expect(new Map(links.map((link) => [link?.code, link?.visits]))).toEqual(visits);
      const totals = await readStatistics(database, { period: lastDays(2, utcDay(Date.now())) });
      expect(totals.clicks).toBe([...visits.values()].reduce((sum, count) => sum + count));
    },
  };
}

/** Readers of the blog, on a server of their own. Every page is one view, and a like is given until it is taken. */
async function readers({ url, database }) {
  await putArticle(database, { id: 'read', title: 'Read', slug: 'read' });
  const server = await serveRubric(url, ['--trust-proxy', '127.0.0.1']);
  onTestFinished(() => server.stop('SIGKILL').then(() => undefined));
  const page = `${server.url}/posts/read`;
  const counts = { views: 0, no_of_likes: 0 };

  async function like() {
    const headers = { 'x-forwarded-for': `10.0.${counts.no_of_likes >> 8}.${counts.no_of_likes & 255}` };
    const body = new URLSearchParams({ action: 'like' });
    const { status } = await fetch(page, { method: 'POST', headers, body, redirect: 'manual' });
    expect([303, 503]).toContain(status);
    if (status === 303) counts.no_of_likes++;
    return status === 303;
  }
  return {
    writes: 'index:no_of_likes',
    hotKeys: [],
    async step() {
      const [{ status }] = await Promise.all([visit(page), like(), sleep(100)]);
      expect([200, 503]).toContain(status);
      if (status === 200) counts.views++;
    },
    async verify() {
      await until(like, 'the last like');
      expect((await server.stop()).status).toBe(0);
      for (const [index, count] of Object.entries(counts))
        expect(Number(await database.redis.zscore(database.keys.articleIndex(index), 'read')), index).toBe(
          count,
        );
    },
  };
}

/** A log that grows, and the views that its site must end up with. */
function growingLog({ database, random }, site) {
  const file = scratchFile('access.log', '');
  const key = database.keys.trafficDaily(site, '2015:05:17');
  const views = {};
  function grow() {
    const pages = Array.from({ length: 40 }, () => `/page/${random.integer(0, 30)}`);
    appendFileSync(
      file,
      asLog(pages.map((page) => logLine(page, { client: `192.0.2.${random.integer(1, 250)}` }))),
    );
    for (const page of pages) views[page] = (views[page] ?? 0) + 1;
  }
  async function counted() {
    const pages = await database.redis.zrange(key, 0, -1);
    const scores = await Promise.all(
      pages.map(async (page) => [page, Number(await database.redis.zscore(key, page))]),
    );
    // The rows must agree with the base keys.
    const { total } = await visitReport(database, { site, range: MAY_17 });
    return total === scores.reduce((sum, [, score]) => sum + score, 0)
      ? Object.fromEntries(scores)
      : { total };
  }
  grow();
  return { file, key, views, grow, counted };
}

/** One `rubric ingest --follow` must outlast every fault. */
async function followedLog(setting) {
  const log = growingLog(setting, 'followed');
  const follower = spawnRubric(['ingest', log.file, '--site', 'followed', '--follow'], { url: setting.url });
  const [complaints, exited] = [text(follower.stderr), once(follower, 'exit')];
  onTestFinished(() => void follower.kill('SIGKILL'));
  await until(
    () => setting.database.redis.hexists(setting.database.keys.trafficSites(), 'followed'),
    'the follower',
  );
  return {
    writes: 'followed',
    hotKeys: [log.key],
    step: log.grow,
    async verify() {
      if (follower.exitCode === null) await expect.poll(log.counted).toEqual(log.views);
      follower.kill();
      expect(await exited, await complaints).toEqual([0, null]);
      expect(await log.counted()).toEqual(log.views);
    },
  };
}

/** An import that is cut short is simply run again. */
async function importedLog(setting) {
  const log = growingLog(setting, 'imported');
  const ingest = () => ingestLogs(setting.database, { files: [log.file], site: 'imported' }, unattended);
  return {
    writes: 'imported',
    hotKeys: [log.key],
    async step() {
      log.grow();
      await ingest().catch(unlessUnavailable);
      await sleep(100);
    },
    async verify() {
      await ingest();
      expect(await log.counted()).toEqual(log.views);
    },
  };
}

/** Someone goes on typing in the real window, which is never restarted. */
async function window({ url, database }) {
  await putArticle(database, { id: 'typed', title: 'Typed', status: 'draft', body: '<p>Start</p>' });
  const { page, goTo } = await testWindow({ url });
  await page.getByText('Typed').click();
  await bodyOf(page).getByText('Start').click();
  await page.keyboard.press('End');
  let [typed, count] = ['Start', 0];
  return {
    writes: 'revisions:typed',
    hotKeys: [],
    async step() {
      const word = ` w${count++}`;
      await page.keyboard.insertText(word);
      typed += word;
      await sleep(400);
    },
    async verify() {
      await expect.poll(async () => (await readArticle(database, 'typed')).body).toBe(`<p>${typed}</p>`);
      await page.getByRole('contentinfo').getByText('Connected', { exact: true }).waitFor();
      await putArticle(database, { title: 'Afterwards', date: Math.floor(Date.now() / 1000) });
      await goTo('Articles');
      await expect.poll(() => listedTitles(page)).toContain('Afterwards');
    },
  };
}

export const WORKLOADS = [editors, clicks, readers, followedLog, importedLog, window];
