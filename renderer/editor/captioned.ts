// What pictures, galleries and embeds share: a caption below something that cannot be typed in.
import { findParentNodeClosestToPos, Node, type Editor, type NodeViewRendererProps } from '@tiptap/core';
import type { ResolvedPos } from '@tiptap/pm/model';
import { Plugin } from '@tiptap/pm/state';
import { Decoration, DecorationSet } from '@tiptap/pm/view';
import { element } from './dom';
import { markupOf, OWN, widthOf } from './markup';

export function captionedView(frame: HTMLElement, { node, editor, getPos }: NodeViewRendererProps) {
  frame.contentEditable = 'false';
  frame.addEventListener('click', () => editor.commands.setNodeSelection(getPos() ?? 0));
  const contentDOM = element('div');
  const dom = element('figure', frame, contentDOM);
  const width = widthOf(markupOf(node));
  if (width) dom.dataset.width = width;
  return {
    dom,
    contentDOM,
    ignoreMutation: ({ type, target }: { type: string; target: globalThis.Node }) =>
      type !== 'selection' && (target === dom || frame.contains(target)),
  };
}

export const galleryAround = (position: ResolvedPos) =>
  findParentNodeClosestToPos(position, ({ type }) => type.name === 'gallery');

/** The end of the whole block, if `position` is in a caption or a gallery, where no other block can go. */
function afterCaptioned(position: ResolvedPos): number | undefined {
  const gallery = galleryAround(position);
  if (gallery) return position.after(gallery.depth);
  return position.parent.type.name === 'caption' ? position.after(-1) : undefined;
}

function captionCursor({ state: { selection } }: Editor) {
  return selection.empty && selection.$from.parent.type.name === 'caption' ? selection.$from : undefined;
}

/** It is written only when it has text. */
export const Caption = Node.create({
  name: 'caption',
  content: 'inline*',
  parseHTML: () => [{ tag: `figcaption[${OWN}]` }],
  renderHTML: ({ HTMLAttributes }) => ['figcaption', HTMLAttributes, 0],
  addKeyboardShortcuts: () => ({
    Enter({ editor }) {
      const after = afterCaptioned(editor.state.selection.$from);
      return after !== undefined && editor.commands.insertContentAt(after, { type: 'paragraph' });
    },
    Backspace({ editor }) {
      const cursor = captionCursor(editor);
      return cursor?.parentOffset === 0 && editor.commands.setNodeSelection(cursor.before(-1));
    },
  }),
  // In a gallery, a picture's empty caption shows only while it has the cursor.
  addProseMirrorPlugins: () => [
    new Plugin({
      props: {
        decorations({ doc, selection: { $from } }) {
          if ($from.parent.type.name !== 'caption') return null;
          return DecorationSet.create(doc, [
            Decoration.node($from.before(), $from.after(), { 'data-current': '' }),
          ]);
        },
      },
    }),
  ],
});
