import { Extension, type Editor } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { Plugin, Selection } from '@tiptap/pm/state';

/** The text ends where its footnotes begin. */
const endOfText = (doc: Node) =>
  doc.content.size - (doc.lastChild?.type.name === 'footnotes' ? doc.lastChild.nodeSize : 0);

function addLastParagraph({ state: { doc }, commands }: Editor): boolean {
  const end = endOfText(doc);
  const last = doc.resolve(end).nodeBefore;
  const isProse = last?.isTextblock && !last.type.spec.code;
  return !isProse && commands.insertContentAt(end, { type: 'paragraph' });
}

/** After a last table, figure or code block there is nowhere to type. Going down or clicking there makes room. */
export const WayOut = Extension.create({
  name: 'wayOut',
  // Ahead of tables, which keep the arrow keys to themselves.
  priority: 200,
  addKeyboardShortcuts: () => ({
    ArrowDown({ editor }) {
      const { doc, selection } = editor.state;
      const { $head } = selection;
      const { $head: $end } = Selection.near(doc.resolve(endOfText(doc)), -1);
      const isInLastRow =
        $head.depth > 2 && $head.node(1).type.name === 'table' && $head.start(2) === $end.start(2);
      const isLastBlock = $head.sameParent($end) || (isInLastRow && $head.after() === $head.end(-1));
      return isLastBlock && editor.view.endOfTextblock('down') && addLastParagraph(editor);
    },
  }),
  addProseMirrorPlugins() {
    const { editor } = this;
    return [
      new Plugin({
        props: {
          handleClick({ dom }, _, { clientY }) {
            const isBelow = clientY > (dom.lastElementChild?.getBoundingClientRect().bottom ?? Infinity);
            return isBelow && editor.commands.focus() && addLastParagraph(editor);
          },
        },
      }),
    ];
  },
});
