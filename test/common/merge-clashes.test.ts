import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mergeBody } from '../../common/merge/merge-body';
import { decidedFor } from '../../common/merge/passage';

const RUNS = { seed: 1, numRuns: 400 };

/** Four rows of three cells. Each edit writes `mark` once, if at all. */
const grid = () => Array.from({ length: 4 }, (_, row) => [0, 1, 2].map((column) => `b${row}${column}`));

const EDITS = {
  replace: (rows, row, column, mark) => (rows[row][column] = mark),
  extend: (rows, row, column, mark) => (rows[row][column] += ` ${mark}`),
  addRow: (rows, row, column, mark) =>
    rows.splice(
      row,
      0,
      rows[0].map((_, at) => (at === column ? mark : '')),
    ),
  addColumn: (rows, row, column, mark) =>
    rows.forEach((cells, at) => cells.splice(column, 0, at === row ? mark : '')),
  deleteRow: (rows, row) => rows.length > 1 && rows.splice(row, 1),
  deleteColumn: (rows, _, column) => rows[0].length > 1 && rows.forEach((cells) => cells.splice(column, 1)),
  moveRow: (rows, row, column) => rows.splice(column, 0, ...rows.splice(row, 1)),
};

const wrap = (tag, parts) => parts.map((part) => `<${tag}>${part}</${tag}>`).join('');
const SHAPES = {
  table: (rows) =>
    `<table>${wrap(
      'tr',
      rows.map((cells) => wrap('td', cells)),
    )}</table>`,
  list: (rows) =>
    `<ul>${wrap(
      'li',
      rows.map((cells) => `<ol>${wrap('li', cells)}</ol>`),
    )}</ul>`,
  text: (rows) =>
    wrap(
      'p',
      rows.map((cells) => cells.filter(Boolean).join(' ')),
    ),
};

const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(9), fc.nat(9)), {
  maxLength: 2,
});

function edited(side, edits) {
  const rows = grid();
  for (const [index, [name, row, column]] of edits.entries())
    EDITS[name](rows, row % rows.length, column % rows[0].length, `${side}${index}`);
  return rows;
}

it.each(Object.keys(SHAPES))(
  'whoever wins the clashes in a %s keeps all their words, and none is doubled',
  (shape) => {
    const write = SHAPES[shape];
    fc.assert(
      fc.property(steps, steps, (mySteps, theirSteps) => {
        const sides = { mine: write(edited('M', mySteps)), theirs: write(edited('T', theirSteps)) };
        const passages = mergeBody(write(grid()), sides.mine, sides.theirs);
        for (const side of ['mine', 'theirs'] as const) {
          const html = decidedFor(side, passages);
          const words = html.match(/[bMT]\d+/g) ?? [];
          const wanted = [
            ...(sides[side].match(/[MT]\d/g) ?? []),
            ...grid()
              .flat()
              .filter((word) => sides.mine.includes(word) && sides.theirs.includes(word)),
          ];
          expect(words).toEqual(expect.arrayContaining(wanted));
          expect(words).toEqual([...new Set(words)]);
          const widths = html
            .split('<tr>')
            .slice(1)
            .map((row) => row.split('<td>').length);
          expect(new Set(widths).size).toBeLessThan(2);
        }
      }),
      RUNS,
    );
  },
);

it('keeps a word that each side added to any markup, however broken', () => {
  const tags = 'p div b a table tr td ul li pre figure figcaption script svg template'.split(' ');
  const piece = fc.constantFrom(
    ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]),
    '<!--',
    '-->',
    '<!-- wp:a -->',
    '<!-- /wp:a -->',
    '<',
    '"',
    'x',
    ' ',
    '\n\n',
  );
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 20, size: 'max' }),
      fc.nat(20),
      fc.nat(20),
      (pieces, here, there) => {
        const mine = pieces.toSpliced(here, 0, 'MINE').join('');
        const theirs = pieces.toSpliced(there, 0, 'THEIRS').join('');
        const passages = mergeBody(pieces.join(''), mine, theirs);
        expect(decidedFor('mine', passages).match(/MINE/g)).toHaveLength(1);
        expect(decidedFor('theirs', passages).match(/THEIRS/g)).toHaveLength(1);
      },
    ),
    RUNS,
  );
});
