import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BLANK_ARTICLE } from '../../common/article';
import { mergeArticle } from '../../common/merge/merge-article';
import { mergeBody } from '../../common/merge/merge-body';

const merge = (base, mine, theirs, choices?) =>
  mergeArticle(
    { ...BLANK_ARTICLE, ...base },
    { ...BLANK_ARTICLE, ...base, ...mine },
    { ...BLANK_ARTICLE, ...base, ...theirs },
    choices,
  );

it.each([
  ['neighbouring paragraphs', '<p>a</p><p>b</p>', '<p>A</p><p>b</p>', '<p>a</p><p>B</p>', '<p>A</p><p>B</p>'],
  [
    'different words of a paragraph',
    '<p>one two three</p>',
    '<p>1 two three</p>',
    '<p>one two 3</p>',
    '<p>1 two 3</p>',
  ],
  [
    'text without spaces',
    '<p>今日は晴れです</p>',
    '<p>明日は晴れです</p>',
    '<p>今日は曇りです</p>',
    '<p>明日は曇りです</p>',
  ],
  [
    'paragraphs that both added at the end',
    '<p>a</p>',
    '<p>a</p>\n<p>m</p>',
    '<p>a</p>\n<p>t</p>',
    '<p>a</p>\n<p>t</p>\n<p>m</p>',
  ],
  [
    'the same change on both sides',
    '<p>a</p><p>b</p>',
    '<p>x</p><p>B</p>',
    '<p>x</p><p>b</p>',
    '<p>x</p><p>B</p>',
  ],
  [
    'an edit with a deletion before it and a new paragraph after it',
    '<p>x</p><p>a b c d</p>',
    '<p>A b c d</p><p>new</p>',
    '<p>x</p><p>a b c D</p>',
    '<p>A b c D</p><p>new</p>',
  ],
  ['a deletion beside an edit', '<p>a</p><p>b</p>', '<p>b</p>', '<p>a</p><p>B</p>', '<p>B</p>'],
])('merges %s', (_, base, mine, theirs, merged) => {
  expect(mergeBody(base, mine, theirs).join('')).toBe(merged);
});

it.each([
  ['the same word', '<p>a b</p>', '<p>a m</p>', '<p>a t</p>'],
  ['an edit to a deleted paragraph', '<p>a</p><p>b c</p>', '<p>a</p>', '<p>a</p><p>b C</p>'],
  [
    'markup that would cross',
    '<p>a b c d e f g</p>',
    '<p><b>a b c d </b>e f g</p>',
    '<p>a b <i>c d e f </i>g</p>',
  ],
])('asks about %s', (_, base, mine, theirs) => {
  expect(merge({ body: base }, { body: mine }, { body: theirs }).conflicts).toMatchObject([
    { field: 'body' },
  ]);
});

it('decides each passage by its own choice', () => {
  const body = (...words) => ({
    body: words.map((word) => `<p>passage ${word.at(-1)} says ${word}</p>`).join(''),
  });
  const { fields } = merge(body('b1', 'b2', 'b3'), body('m1', 'm2', 'm3'), body('t1', 't2', 't3'), [
    'mine',
    'theirs',
    'both',
  ]);
  expect(fields).toMatchObject(body('m1', 't2', 't3 m3'));
});

it('merges tags as sets', () => {
  expect(
    merge({ tags: ['a', 'b'] }, { tags: ['b', 'M'] }, { tags: ['a', 'b', 'm', 't'] }).fields.tags,
  ).toEqual(['b', 'm', 't']);
});

it('asks about an edit against a move to the trash, either way round', () => {
  expect(merge({}, { title: 'New' }, { status: 'trash' }).conflicts).toEqual([
    { field: 'status', mine: 'draft', theirs: 'trash' },
  ]);
  expect(merge({}, { status: 'trash' }, { title: 'New' }).conflicts).toHaveLength(1);
});

it('lets an editor overrule the scheduler without a question', () => {
  const base = { status: 'scheduled', date: 5 };
  expect(merge(base, { status: 'draft' }, { status: 'published' })).toMatchObject({
    fields: { status: 'draft' },
    conflicts: [],
  });
  expect(merge(base, { date: 9 }, { status: 'published' }).fields).toMatchObject({
    status: 'scheduled',
    date: 9,
  });
});

it('keeps every word that either side added, once, in the merge or in a conflict', () => {
  const base = Array.from({ length: 5 }, (_, row) => ['the', 'same', `row${row}`]);
  const edits = fc.array(
    fc.tuple(fc.nat(9), fc.nat(9), fc.constantFrom('insert', 'replace', 'new', 'drop')),
    { maxLength: 5 },
  );
  function edited(side, steps) {
    const rows = structuredClone(base);
    for (const [number, [row, column, action]] of steps.entries()) {
      if (action === 'drop') rows.splice(row, 1);
      else if (action === 'new') rows.splice(row, 0, [`${side}${number}`]);
      else rows[row % rows.length]?.splice(column % 3, action === 'replace' ? 1 : 0, `${side}${number}`);
    }
    return rows.map((words) => `<p>${words.join(' ')}</p>\n`).join('');
  }
  const added = (text) => (text.match(/[MT]\d/g) ?? []).sort();
  fc.assert(
    fc.property(edits, edits, (ours, others) => {
      const [mine, theirs] = [edited('M', ours), edited('T', others)];
      expect(added(JSON.stringify(mergeBody(edited('', []), mine, theirs)))).toEqual(added(mine + theirs));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
