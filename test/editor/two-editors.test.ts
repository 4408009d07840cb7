import { toggleMark } from '@tiptap/pm/commands';
import { splitListItem } from '@tiptap/pm/schema-list';
import { TextSelection } from '@tiptap/pm/state';
import { addColumnAfter, addRowAfter, goToNextCell } from '@tiptap/pm/tables';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeBody } from '../../common/merge/merge-body';
import { ODD_BLOCKS, oddBody } from './odd-bodies';
import { open } from './open-body';

type Editor = ReturnType<typeof open>;

const schema = open('').doc().type.schema;

const toEndOfLine = (editor: Editor) =>
  editor.change((change) =>
    change.setSelection(TextSelection.create(change.doc, change.selection.$head.end())),
  );

/** Each starts with the cursor after `word`, and writes `mark` once if it writes at all. */
const WORD_EDITS = {
  replace: (editor: Editor, word: string, mark: string) => editor.replaceWord(word, mark),
  insert: (editor: Editor, word: string, mark: string) => editor.replaceWord(word, `${word} ${mark}`),
};

const OTHER_EDITS = {
  strike(editor: Editor, word: string) {
    editor.change((change) => {
      const { head } = change.selection;
      change.setSelection(TextSelection.create(change.doc, head - word.length, head));
    });
    editor.run(toggleMark(schema.marks.strike));
  },
  split(editor: Editor) {
    editor.change((change) => {
      const { $head } = change.selection;
      const isInMidst = $head.parentOffset < $head.parent.content.size && $head.marks().length === 0;
      if (
        $head.depth === 1 &&
        $head.parent.type.name === 'paragraph' &&
        !$head.parent.attrs.markup?.before &&
        isInMidst
      )
        change.split($head.pos, 1, [{ type: schema.nodes.paragraph }]);
    });
  },
  item(editor: Editor, _: string, mark: string) {
    toEndOfLine(editor);
    if (editor.run(splitListItem(schema.nodes.listItem))) editor.type(mark);
  },
  row(editor: Editor, _: string, mark: string) {
    if (!editor.run(addRowAfter)) return;
    editor.change((change) =>
      change.setSelection(TextSelection.near(change.doc.resolve(change.selection.$head.after(-2)))),
    );
    editor.type(mark);
  },
  column(editor: Editor, _: string, mark: string) {
    if (editor.run(addColumnAfter) && editor.run(goToNextCell(1))) editor.type(mark);
  },
};

const EDITS = { ...WORD_EDITS, ...OTHER_EDITS };

/** Two sets of edits, none of them at a word that another is at. */
const scenario = (kinds: string[]) =>
  fc
    .tuple(
      fc.array(fc.constantFrom(...ODD_BLOCKS), { minLength: 1, maxLength: 3 }),
      fc.array(fc.record({ place: fc.nat(), kind: fc.constantFrom(...kinds), isMine: fc.boolean() }), {
        minLength: 2,
        maxLength: 6,
      }),
    )
    .map(([blocks, edits]) => {
      const base = oddBody(blocks);
      const free = [...base.matchAll(/w\d+w/g)].map(([word]) => word);
      const steps = edits.slice(0, free.length).map(({ place, ...edit }, index) => ({
        ...edit,
        word: free.splice(place % free.length, 1)[0],
        mark: `n${index}n`,
      }));
      return { base, steps };
    });

function edited(base: string, steps): string {
  const editor = open(base);
  for (const { kind, word, mark } of steps) {
    editor.moveAfter(word);
    EDITS[kind](editor, word, mark);
  }
  return editor.html();
}

function merge({ base, steps }) {
  const mine = edited(
    base,
    steps.filter((step) => step.isMine),
  );
  const theirs = edited(
    base,
    steps.filter((step) => !step.isMine),
  );
  return { mine, theirs, passages: mergeBody(base, mine, theirs) };
}

const RUNS = { seed: 1, numRuns: 300 };

test('edits to different words merge, and every other byte stays', () => {
  fc.assert(
    fc.property(scenario(Object.keys(WORD_EDITS)), ({ base, steps }) => {
      // The document does not tell on which side of a line break in the source a new word belongs.
      fc.pre(!steps.some(({ kind, word }) => kind === 'insert' && new RegExp(`${word}\\r?\\n`).test(base)));
      const expected = steps.reduce(
        (html, { kind, word, mark }) => html.replace(word, kind === 'insert' ? `${word} ${mark}` : mark),
        base,
      );
      expect(merge({ base, steps }).passages).toEqual([expected]);
    }),
    RUNS,
  );
});

test('edits to the structure merge too: each is there once, and the rest is spelled as it was', () => {
  const count = (html: string, pattern: RegExp) => html.match(pattern)?.length ?? 0;
  const sorted = (html: string, pattern: RegExp) => [...(html.match(pattern) ?? [])].sort();
  const ODDITY = /&[#\w]+;|<[A-Z]+|=[^"\s>]+|<\/[A-Z]+/g;
  fc.assert(
    fc.property(scenario(Object.keys(EDITS)), ({ base, steps }) => {
      const { mine, theirs, passages } = merge({ base, steps });
      expect(passages, JSON.stringify({ mine, theirs })).toEqual([expect.any(String)]);
      const merged = passages[0] as string;
      const why = JSON.stringify({ mine, theirs, merged });

      expect(sorted(merged, /n\dn/g), why).toEqual(sorted(mine + theirs, /n\dn/g));
      const kept = base.match(/w\d+w/g)?.filter((word) => mine.includes(word) && theirs.includes(word));
      expect(merged.match(/w\d+w/g) ?? [], why).toEqual(kept);
      for (const tag of [/<li\b/gi, /<tr\b/gi, /<s>/g, /<p\b/gi])
        expect(count(merged, tag), why).toBe(count(mine, tag) + count(theirs, tag) - count(base, tag));
      expect(merged.match(ODDITY), why).toEqual(base.match(ODDITY));
      // A ragged table or crossed tags would be shown as raw HTML.
      expect(open(merged).types(), why).not.toContain('rawBlock');
    }),
    RUNS,
  );
});
