// A footnote is a mark in the text and a note in the list at the end. They come and go together, in one order.
import { isHistoryTransaction } from '@tiptap/pm/history';
import { Fragment, Slice, type Node, type Schema } from '@tiptap/pm/model';
import { Plugin, Selection, type EditorState, type Transaction } from '@tiptap/pm/state';
import { ReplaceStep } from '@tiptap/pm/transform';
import { markedNotes } from '../../common/blocks/footnotes';
import { footnoteMarkHtml, footnotesHtml } from '../../common/blocks/stored-html';
import { idOf, markupOf } from './markup';
import { readBlock } from './read-block';
import { NOT_AN_EDIT } from './unique-ids';

interface Found {
  node: Node;
  position: number;
}

/** Notes whose marks were copied or deleted, as JSON by id, so that a paste brings them into any article. */
const carried = new Map<string, unknown>();

const noteOf = (mark: Node) => mark.attrs.note as string;
const isMark = (node: Node) => node.type.name === 'footnoteMark';
const isPart = (node: Node) => isMark(node) || node.type.name === 'footnote';

/** The name is random, so that two people who add footnotes at once do not take the same one. */
export const newFootnoteMark = (schema: Schema) =>
  readBlock(schema, footnoteMarkHtml(crypto.randomUUID().slice(0, 8), 1)).child(0);

const emptyList = (schema: Schema) => readBlock(schema, footnotesHtml([{ name: 'new', html: '' }]));

function withId(note: Node, id: string): Node {
  const markup = markupOf(note);
  return note.type.create({ markup: { ...markup, attributes: { ...markup.attributes, id } } }, note.content);
}

export function findFootnotes(content: Node | Fragment) {
  const marks: Found[] = [];
  const lists: Found[] = [];
  const notes = new Map<string, Found>();
  /** In the order of the text, raw HTML included. */
  const marked = new Set<string>();
  content.descendants((node, position) => {
    const { name } = node.type;
    if (name === 'footnotes') lists.push({ node, position });
    if (name === 'footnote') {
      const id = idOf(node);
      notes.set(id === undefined || notes.has(id) ? `unnamed ${position}` : id, { node, position });
    }
    if (name === 'rawBlock') for (const id of markedNotes(node.textContent)) marked.add(id);
    if (isMark(node)) {
      marks.push({ node, position });
      marked.add(noteOf(node));
    }
  });
  return { marks, lists, notes, marked };
}

function holdsPart(content: Fragment, from = 0, to = content.size): boolean {
  let holds = false;
  content.nodesBetween(from, to, (node, position) => {
    holds ||= position >= from && isPart(node);
  });
  return holds;
}

function changesFootnotes(transaction: Transaction): boolean {
  if (transaction.getMeta(NOT_AN_EDIT) || isHistoryTransaction(transaction)) return false;
  return transaction.steps.some(
    (step, index) =>
      step instanceof ReplaceStep &&
      (holdsPart(step.slice.content) ||
        (step.to > step.from && holdsPart((transaction.docs[index] as Node).content, step.from, step.to))),
  );
}

/** Puts `notes` in the last list, or in a new one, and removes all others. */
function writeList(tr: Transaction, notes: Node[]): void {
  const { lists } = findFootnotes(tr.doc);
  if (lists.length === 0 && notes.length > 0)
    tr.insert(tr.doc.content.size, emptyList(tr.doc.type.schema).copy(Fragment.from(notes)));
  for (const [index, { node, position }] of lists.toReversed().entries()) {
    const end = position + node.nodeSize;
    if (index > 0 || notes.length === 0) tr.delete(position, end);
    else if (!node.content.eq(Fragment.from(notes))) tr.replaceWith(position + 1, end - 1, notes);
  }
}

function bringInStep(old: EditorState, { doc, schema, tr }: EditorState): Transaction {
  const before = findFootnotes(old.doc);
  const now = findFootnotes(doc);
  const lostNote = (id: string) => before.notes.has(id) && !now.notes.has(id);
  const lostMark = (id: string) => before.marked.has(id) && !now.marked.has(id);
  for (const [id, { node }] of before.notes) if (lostMark(id)) carried.set(id, node.toJSON());

  const notes = new Map<string, Node>();
  let added: string | undefined;
  for (const id of now.marked) {
    const note = now.notes.get(id)?.node;
    if (note) notes.set(id, note);
    else if (before.marked.has(id)) continue;
    else if (carried.has(id)) notes.set(id, withId(schema.nodeFromJSON(carried.get(id)), id));
    else {
      notes.set(id, withId(emptyList(schema).child(0), id));
      added = id;
    }
  }
  for (const [id, { node }] of now.notes) {
    const isLeftOver = idOf(node) === undefined && !node.textContent;
    if (!lostMark(id) && !isLeftOver) notes.set(id, node);
  }

  const numbers = new Map([...notes.keys()].map((id, index) => [id, String(index + 1)]));
  for (const { node, position } of now.marks.toReversed()) {
    const old = node.attrs.label as string;
    const label = old.replace(/\d+/, (digits) => numbers.get(noteOf(node)) ?? digits);
    if (lostNote(noteOf(node))) tr.delete(position, position + 1);
    else if (label !== old) tr.setNodeAttribute(position, 'label', label);
  }
  writeList(tr, [...notes.values()]);

  const blank = added && findFootnotes(tr.doc).notes.get(added);
  return blank ? tr.setSelection(Selection.near(tr.doc.resolve(blank.position + 1))).scrollIntoView() : tr;
}

/** A pasted mark whose id is taken here gets a new one, and so a note of its own. */
function renameTaken(slice: Slice, { doc, schema }: EditorState): Slice {
  const pasted = findFootnotes(slice.content).marks.map(({ node }) => noteOf(node));
  if (pasted.length === 0) return slice;
  const { notes } = findFootnotes(doc);
  const renamed = new Map(pasted.filter((id) => notes.has(id)).map((id) => [id, newFootnoteMark(schema)]));
  for (const [id, mark] of renamed) if (carried.has(id)) carried.set(noteOf(mark), carried.get(id));

  function rename(node: Node): Node {
    if (isMark(node)) return renamed.get(noteOf(node))?.mark(node.marks) ?? node;
    const mark = node.type.name === 'footnote' && renamed.get(idOf(node) ?? '');
    if (mark) return withId(node, noteOf(mark));
    return node.isLeaf ? node : node.copy(Fragment.from(node.children.map(rename)));
  }
  return new Slice(Fragment.from(slice.content.content.map(rename)), slice.openStart, slice.openEnd);
}

export const keepFootnotesInStep = () =>
  new Plugin({
    appendTransaction(transactions, old, state) {
      const tr = transactions.some(changesFootnotes) ? bringInStep(old, state) : undefined;
      return tr?.docChanged ? tr : null;
    },
    props: {
      transformCopied(slice, { state }) {
        const { notes } = findFootnotes(state.doc);
        for (const id of findFootnotes(slice.content).marked) {
          const note = notes.get(id);
          if (note) carried.set(id, note.node.toJSON());
        }
        return slice;
      },
      transformPasted: (slice, { state, dragging }) => (dragging?.move ? slice : renameTaken(slice, state)),
    },
  });
