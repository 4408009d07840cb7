import { expect, it, onTestFinished } from 'vitest';
import { fieldsOf, isLive } from '../../common/article';
import { applyChange } from '../../common/article-change';
import { splitBlocks } from '../../common/html-blocks';
import { mergeArticle } from '../../common/merge/merge-article';
import { seededRandom } from '../../common/seeded-random';
import { readArticle } from '../../main/articles/read-articles';
import { readRevisions } from '../../main/articles/revisions';
import { openDatabase } from '../../main/redis/database';
import { putArticle, titlesOf } from '../support/articles';
import { startLossyProxy } from '../support/lossy-proxy';
import { startRedis, until } from '../support/redis-server';
import { openDesk } from './desk';

const STEPS = 160;
/** The slug is left out, since it repeats the title. */
const marksIn = (fields) => JSON.stringify(fieldsOf({ ...fields, slug: '' })).match(/w\d+w/g) ?? [];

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
  'three editors on a bad network lose nothing, apply nothing twice and publish nothing unseen (seed %i)',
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
    const met = { conflicts: 0, interrupted: 0 };
    /** The marks that someone has had before their eyes while pressing something that makes text public. */
    const approved = new Set();
    const approve = (fields) => isLive(fields) && marksIn(fields).forEach((mark) => approved.add(mark));

    async function expectNothingUnseen() {
      for (const id of [...ids, ...editors.map(({ ownId }) => ownId)]) {
        const article = await readArticle(database, id);
        if (article && isLive(article))
          expect(marksIn(article).filter((mark) => !approved.has(mark))).toEqual([]);
      }
    }

    async function type({ desk, ownId }) {
      const id = random.pick([...ids, ownId]);
      const mark = `w${saved.length}w`;
      const edit = seededRandom(random.integer(0, 1e9));
      const pressesUpdate = random.next() < 0.5;
      saved.push({ id, mark });
      await desk.edit(id, (fields) => addMark(edit, mark, fields));
      if (pressesUpdate) await press(desk, id);
    }
    /** Update, or another button of the editor. */
    async function press(desk, id, action?) {
      const shown = (await desk.workspace.open(id)).fields;
      if (!action && !isLive(shown)) return;
      const fields = action ? applyChange(shown, { action }) : shown;
      approve(fields);
      await desk.workspace.edit({ id, previous: shown, fields, release: true });
    }
    /** What an open editor does with edits that wait for Update. */
    async function catchUp(desk, id) {
      const pending = (await desk.workspace.outbox()).find((item) => item.id === id);
      const sides = pending?.waiting === 'private' && (await desk.workspace.behind(id));
      if (!sides) return;
      const { fields, conflicts } = mergeArticle(
        sides.base,
        (await desk.workspace.open(id)).fields,
        sides.theirs,
      );
      if (conflicts.length === 0)
        await desk.workspace.edit({ id, previous: sides.theirs, fields, release: false, caughtUp: true });
    }
    async function changeStatus({ desk }) {
      const id = random.pick(ids);
      const action = random.pick([
        'publish',
        'publish',
        'publish',
        'unpublish',
        'unpublish',
        'trash',
        'restore',
      ]);
      await catchUp(desk, id);
      if (random.next() < 0.5) return press(desk, id, action);
      if (action === 'publish') {
        const fields = await desk.workspace.listedText(id);
        if (!isLive(fields)) approve(applyChange(fields, { action }));
      }
      await desk.workspace.change(id, { action });
    }
    async function sync({ desk }) {
      await until(() => desk.database.redis.status === 'ready', 'the connection');
      await desk.sync();
    }
    async function resolveConflicts({ desk }) {
      for (const { id, conflict } of desk.workspace.drafts.all()) {
        if (!conflict) continue;
        met.conflicts++;
        const choices = Array.from({ length: 40 }, () => random.pick(['mine', 'theirs']));
        const { base, mine, theirs } = desk.workspace.conflict(id);
        approve(mergeArticle(base, mine, theirs, choices).fields);
        await desk.workspace.resolve(id, choices);
      }
    }
    async function expectNothingLost() {
      for (const id of new Set(saved.map((edit) => edit.id))) {
        const article = await readArticle(database, id);
        const drafts = editors.flatMap(({ desk }) => desk.workspace.drafts.get(id) ?? []);
        const places = [
          article,
          ...(await readRevisions(database, id)),
          ...drafts.flatMap(({ fields, setAside = [] }) => [fields, ...setAside]),
        ];
        const found = new Set(places.flatMap(marksIn));
        expect(saved.filter((edit) => edit.id === id && !found.has(edit.mark))).toEqual([]);
        expect(marksIn(article)).toEqual([...new Set(marksIn(article))]);
      }
    }

    for (let step = 0; step < STEPS; step++) {
      const editor = random.pick(editors);
      const chance = random.next();
      if (chance < 0.35) await type(editor);
      else if (chance < 0.48) await changeStatus(editor);
      else if (chance < 0.53) await editor.desk.restart();
      else if (chance < 0.6) await resolveConflicts(editor);
      else if (chance < 0.72) await sync(editor);
      else {
        await until(() => editor.desk.database.redis.status === 'ready', 'the connection');
        editor.proxy.cut(random.integer(0, 18), random.pick(['request', 'reply', 'reply']));
        await Promise.all([editor.desk.sync(), chance < 0.8 && type(editor)]);
        editor.proxy.mend();
        if (editor.desk.workspace.drafts.all().some(({ sending }) => sending)) met.interrupted++;
      }
      await expectNothingUnseen();
    }
    expect(met.conflicts).toBeGreaterThan(0);
    expect(met.interrupted).toBeGreaterThan(0);

    for (const editor of [...editors, ...editors, ...editors]) await sync(editor);
    await expectNothingLost();
    await expectNothingUnseen();
    for (const { desk } of editors) {
      const stuck = (await desk.workspace.outbox()).filter(
        ({ waiting }) => !['conflict', 'private'].includes(waiting),
      );
      expect(stuck).toEqual([]);
    }

    for (const editor of editors) {
      for (let round = 0; round < 5 && editor.desk.workspace.drafts.all().length > 0; round++) {
        await resolveConflicts(editor);
        await sync(editor);
        const { workspace } = editor.desk;
        for (const { id } of workspace.drafts.all().filter(({ conflict }) => !conflict)) {
          await catchUp(editor.desk, id);
          const { fields } = await workspace.open(id);
          await workspace.edit({ id, previous: fields, fields, release: true });
        }
        await sync(editor);
      }
    }
    await expectNothingLost();
    const allIds = [...new Set([...ids, ...saved.map(({ id }) => id)])];
    const listed = await Promise.all(['all', 'trash'].map((status) => titlesOf(database, { status })));
    expect(listed.flat()).toHaveLength(allIds.length);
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
