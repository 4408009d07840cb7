import { expect, it, onTestFinished } from 'vitest';
import { fieldsOf } from '../../common/article';
import { splitBlocks } from '../../common/html-blocks';
import { seededRandom } from '../../common/seeded-random';
import { readArticle } from '../../main/articles/read-articles';
import { readRevisions } from '../../main/articles/revisions';
import { openDatabase } from '../../main/redis/database';
import { putArticle, titlesOf } from '../support/articles';
import { startLossyProxy } from '../support/lossy-proxy';
import { startRedis, until } from '../support/redis-server';
import { openDesk } from './desk';

const STEPS = 120;
const seen = { conflicts: 0, interrupted: 0 };
const marksIn = (fields) => JSON.stringify(fieldsOf(fields)).match(/w\d+w/g) ?? [];

/** Each edit adds one mark that stands nowhere else, so it can be traced. */
function addMark(random, mark, { title, tags, body }) {
  const blocks = splitBlocks(body);
  const [kind, at] = [random.next(), random.integer(0, blocks.length - 1)];
  if (kind < 0.08) return { title: `${title} ${mark}` };
  if (kind < 0.2) return { tags: [...tags, mark] };
  if (kind < 0.45 || blocks.length === 0)
    return { body: blocks.toSpliced(at, 0, `<p>${mark}</p>\n`).join('') };
  return {
    body: blocks
      .with(
        at,
        blocks[at].replace(
          ...random.pick([
            ['<p>', `<p>${mark} `],
            ['</p>', ` ${mark}</p>`],
          ]),
        ),
      )
      .join(''),
  };
}

it.each([1, 2, 3, 4, 5, 6])(
  'three editors on a bad network lose nothing and apply nothing twice (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const server = await startRedis();
    const database = await openDatabase({ url: server.url });
    onTestFinished(() => database.close().then(() => server.stop()));
    const body = ['one', 'two', 'three', 'four']
      .map((word) => `<p>Paragraph ${word} is here.</p>\n`)
      .join('');
    const ids = ['draft', 'other draft', 'live'];
    for (const id of ids)
      await putArticle(database, { id, title: id, body, status: id === 'live' ? 'published' : 'draft' });

    const editors = [];
    for (const number of [1, 2, 3]) {
      const proxy = await startLossyProxy(server.port);
      onTestFinished(proxy.close);
      const desk = await openDesk(proxy.url);
      await desk.fillMirror();
      editors.push({ desk, proxy, ownId: `new ${number}` });
    }

    const saved = [];

    async function type({ desk, ownId }) {
      const [id, mark] = [random.pick([...ids, ownId]), `w${saved.length}w`];
      const edit = seededRandom(random.integer(0, 1e9));
      saved.push({ id, mark });
      await desk.edit(id, (fields) => addMark(edit, mark, fields), id === 'live');
    }
    async function sync({ desk }) {
      await until(() => desk.database.redis.status === 'ready', 'the connection');
      await desk.sync();
    }
    async function resolveConflicts({ desk }) {
      for (const { id, conflict } of desk.workspace.drafts.all()) {
        if (!conflict) continue;
        seen.conflicts++;
        await desk.workspace.resolve(
          id,
          Array.from({ length: 20 }, () => random.pick(['mine', 'theirs'])),
        );
      }
    }
    async function expectNothingLost() {
      for (const id of new Set(saved.map((edit) => edit.id))) {
        const article = await readArticle(database, id);
        const conflicts = editors.flatMap(({ desk }) => desk.workspace.drafts.get(id) ?? []);
        expect(conflicts.every(({ conflict }) => conflict)).toBe(true);
        const places = [
          article,
          ...(await readRevisions(database, id)),
          ...conflicts.flatMap(({ fields, setAside = [] }) => [fields, ...setAside]),
        ];
        const found = new Set(places.flatMap(marksIn));
        expect(saved.filter((edit) => edit.id === id && !found.has(edit.mark))).toEqual([]);
        expect(marksIn(article)).toEqual([...new Set(marksIn(article))]);
      }
    }

    for (let step = 0; step < STEPS; step++) {
      const [editor, chance] = [random.pick(editors), random.next()];
      if (chance < 0.45) await type(editor);
      else if (chance < 0.53) await editor.desk.restart();
      else if (chance < 0.6) await resolveConflicts(editor);
      else if (chance < 0.72) await sync(editor);
      else {
        await until(() => editor.desk.database.redis.status === 'ready', 'the connection');
        editor.proxy.cut(random.integer(0, 18), random.pick(['request', 'reply', 'reply']));
        await Promise.all([editor.desk.sync(), chance < 0.8 && type(editor)]);
        editor.proxy.mend();
        if (editor.desk.workspace.drafts.all().some(({ sending }) => sending)) seen.interrupted++;
      }
    }

    for (const editor of [...editors, ...editors]) await sync(editor);
    await expectNothingLost();

    for (const editor of editors) {
      for (let round = 0; round < 5 && editor.desk.workspace.drafts.all().length > 0; round++) {
        await resolveConflicts(editor);
        await sync(editor);
      }
    }
    await expectNothingLost();
    const allIds = [...new Set([...ids, ...saved.map(({ id }) => id)])];
    expect(await titlesOf(database, { status: 'all' })).toHaveLength(allIds.length);
    for (const editor of editors) {
      await sync(editor);
      expect(await editor.desk.workspace.outbox()).toEqual([]);
      for (const id of allIds)
        expect((await editor.desk.workspace.open(id)).fields).toEqual(
          fieldsOf(await readArticle(database, id)),
        );
    }
  },
);

it('has met conflicts and interrupted saves on the way', () => {
  expect(seen.conflicts).toBeGreaterThan(0);
  expect(seen.interrupted).toBeGreaterThan(0);
});
