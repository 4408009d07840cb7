import { markedNotes, numberMarks, takeNotes } from '../blocks/footnotes';
import { FOOTNOTE_LIST } from '../blocks/stored-html';
import { mergeParts } from './merge-parts';
import { mapPassage, type Passage, type Versions } from './passage';

function withoutNumbers(html: string) {
  const { text, notes } = takeNotes(html);
  return { text: numberMarks(text, (id) => (notes.has(id) ? 0 : undefined)), notes };
}

/**
 * When both sides add, move or remove footnotes, each renumbers the others and changes the one list. Neither is a real
 * clash. So the text is merged without its numbers, the notes one by one, and the list is made anew.
 */
export function mergeWithFootnotes(bodies: Versions<string>): Passage[] {
  const baseOrder = markedNotes(bodies.base).join();
  const keptOrder = (html: string) => markedNotes(html).join() === baseOrder;
  if (bodies.mine === bodies.theirs || keptOrder(bodies.mine) || keptOrder(bodies.theirs))
    return mergeParts(bodies);

  const base = withoutNumbers(bodies.base);
  const mine = withoutNumbers(bodies.mine);
  const theirs = withoutNumbers(bodies.theirs);
  const text = mergeParts({ base: base.text, mine: mine.text, theirs: theirs.text });
  const everyChoice = text.map((passage) =>
    typeof passage === 'string' ? passage : passage.mine + passage.theirs,
  );
  const marked = new Set(markedNotes(everyChoice.join('')));

  const numbers = new Map<string, number>();
  const list: Passage[] = [];
  for (const id of new Set([...marked, ...theirs.notes.keys(), ...mine.notes.keys()])) {
    const myNote = mine.notes.get(id);
    const theirNote = theirs.notes.get(id);
    // A note stays as long as a mark leads to it.
    const ifMissing = (marked.has(id) && (myNote ?? theirNote)) || '';
    const note = mergeParts({
      base: base.notes.get(id) ?? '',
      mine: myNote ?? ifMissing,
      theirs: theirNote ?? ifMissing,
    });
    if (note.every((passage) => passage === '')) continue;
    numbers.set(id, numbers.size + 1);
    list.push(...note, '\n');
  }

  const numbered = text.map((passage) =>
    mapPassage(passage, (html) => numberMarks(html, (id) => numbers.get(id))),
  );
  if (list.length === 0) return numbered;
  const gap = everyChoice.join('').endsWith('\n') ? '' : '\n';
  return [...numbered, gap + FOOTNOTE_LIST.start, ...list, FOOTNOTE_LIST.end];
}
