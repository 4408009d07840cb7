import { getSchema } from '@tiptap/core';
import { history, undo } from '@tiptap/pm/history';
import { EditorState, TextSelection, type Command, type Transaction } from '@tiptap/pm/state';
import { BodySource } from '../../renderer/editor/body-source';
import { keepFootnotesInStep } from '../../renderer/editor/footnote-order';
import { CONTENT } from '../../renderer/editor/schema';
import { NOT_AN_EDIT } from '../../renderer/editor/unique-ids';

const schema = getSchema(CONTENT);

/** The editor's document and its source, without a window. */
export function open(html: string) {
  const source = new BodySource();
  let state = EditorState.create({
    doc: source.load(schema, html),
    plugins: [history(), keepFootnotesInStep()],
  });
  const apply = (transaction: Transaction) => void (state = state.apply(transaction));
  const change = (make: (transaction: Transaction) => unknown) => {
    const transaction = state.tr;
    make(transaction);
    apply(transaction);
  };
  return {
    change,
    doc: () => state.doc,
    html: () => source.html(state.doc),
    types: () => state.doc.children.map((node) => node.type.name),
    run: (command: Command) => command(state, apply),
    replaceWord: (word: string, text: string) =>
      change((transaction) =>
        state.doc.descendants((node, position) => {
          const at = node.text?.indexOf(word) ?? -1;
          if (at >= 0)
            transaction.replaceWith(
              position + at,
              position + at + word.length,
              schema.text(text, node.marks),
            );
        }),
      ),
    undo: () => undo(state, apply),
    type: (text: string) => change((transaction) => transaction.insertText(text)),
    replace: (text: string) =>
      change((transaction) =>
        source.replace(transaction.setMeta('addToHistory', false).setMeta(NOT_AN_EDIT, true), text),
      ),
    moveAfter: (word: string) =>
      change((transaction) =>
        state.doc.descendants((node, position) => {
          const at = node.text?.indexOf(word) ?? -1;
          if (at >= 0) transaction.setSelection(TextSelection.create(state.doc, position + at + word.length));
        }),
      ),
  };
}

export function afterTyping(html: string) {
  const editor = open(html);
  editor.moveAfter('word');
  editor.type('!');
  return editor;
}
