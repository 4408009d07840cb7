import { findParentNode, InputRule, Node, type CommandProps, type Editor } from '@tiptap/core';
import { NodeSelection, Selection } from '@tiptap/pm/state';
import { textAttribute } from './dom';
import { findFootnotes, keepFootnotesInStep, newFootnoteMark } from './footnote-order';
import { idOf, OWN } from './markup';

const noteAround = findParentNode(({ type }) => type.name === 'footnote');

/** Adds a mark after the selection. The note comes by itself, and takes the cursor. */
export function addFootnote({ tr }: Pick<CommandProps, 'tr'>): boolean {
  const { parent, pos } = tr.selection.$to;
  if (!parent.inlineContent || parent.type.spec.code || noteAround(tr.selection)) return false;
  tr.insert(pos, newFootnoteMark(parent.type.schema));
  return true;
}

export function goToNote({ state, view }: Editor, id: string): boolean {
  const note = findFootnotes(state.doc).notes.get(id);
  if (!note) return false;
  const end = state.doc.resolve(note.position + note.node.nodeSize - 1);
  view.dispatch(state.tr.setSelection(Selection.near(end, -1)).scrollIntoView());
  view.focus();
  return true;
}

/** The note that the cursor is directly in, and where its mark ends. */
function noteAtCursor({ state: { doc, selection } }: Editor) {
  const note = noteAround(selection);
  if (!note || !selection.empty || selection.$from.depth !== note.depth + 1) return undefined;
  if (selection.$from.parent.type.spec.code) return undefined;
  const mark = findFootnotes(doc).marks.find(({ node }) => node.attrs.note === idOf(note.node));
  return { ...note, markEnd: mark && mark.position + 1 };
}

function onEnter({ editor }: { editor: Editor }): boolean {
  const { selection } = editor.state;
  if (selection instanceof NodeSelection && selection.node.type.name === 'footnoteMark')
    return goToNote(editor, selection.node.attrs.note as string);
  const markEnd = noteAtCursor(editor)?.markEnd;
  return markEnd !== undefined && editor.chain().setTextSelection(markEnd).scrollIntoView().run();
}

function removeEmptyNote({ editor }: { editor: Editor }): boolean {
  const note = noteAtCursor(editor);
  if (note?.node.childCount !== 1 || note.node.child(0).childCount > 0) return false;
  const { markEnd, pos, node } = note;
  if (markEnd === undefined) return editor.commands.deleteRange({ from: pos, to: pos + node.nodeSize });
  return editor
    .chain()
    .setTextSelection(markEnd)
    .deleteRange({ from: markEnd - 1, to: markEnd })
    .scrollIntoView()
    .run();
}

const FootnoteMark = Node.create({
  name: 'footnoteMark',
  group: 'inline',
  inline: true,
  atom: true,
  addAttributes: () => ({ note: textAttribute('note'), label: textAttribute('label') }),
  parseHTML: () => [{ tag: `span[data-note][${OWN}]`, priority: 60 }],
  renderHTML: ({ node, HTMLAttributes }) => ['span', HTMLAttributes, node.attrs.label as string],
  addKeyboardShortcuts: () => ({
    'Mod-Alt-f': ({ editor }) => editor.commands.command(addFootnote),
    Enter: onEnter,
    Backspace: removeEmptyNote,
  }),
  addInputRules: () => [
    new InputRule({
      find: /(?<!`[^`\s]*)\[\^\]$/,
      undoable: false,
      handler: ({ state, chain, range }) =>
        noteAround(state.selection) ? null : void chain().deleteRange(range).command(addFootnote).run(),
    }),
  ],
  addProseMirrorPlugins: () => [keepFootnotesInStep()],
});

const Footnote = Node.create({
  name: 'footnote',
  content: 'block+',
  isolating: true,
  parseHTML: () => [{ tag: `ol[data-footnotes] > li[${OWN}]`, priority: 60 }],
  renderHTML: ({ HTMLAttributes }) => ['li', HTMLAttributes, 0],
});

const Footnotes = Node.create({
  name: 'footnotes',
  group: 'block',
  content: 'footnote+',
  isolating: true,
  selectable: false,
  parseHTML: () => [{ tag: `ol[data-footnotes][${OWN}]`, priority: 60 }],
  renderHTML: ({ HTMLAttributes }) => [
    'ol',
    { ...HTMLAttributes, 'data-footnotes': '', 'aria-label': 'Footnotes' },
    0,
  ],
});

export const FOOTNOTES = [FootnoteMark, Footnote, Footnotes];
