import type { Transaction } from '@tiptap/pm/state';
import { ReplaceStep } from '@tiptap/pm/transform';
import type { EditorView } from '@tiptap/pm/view';

/**
 * ProseMirror redraws a changed text node whole, which makes an input method commit its half-composed word and
 * then type it again. Splicing the changes into that node first leaves nothing to redraw.
 * The steps must run from the end of the document to its start, so that each has the view's positions.
 */
export function keepComposition(view: EditorView, { steps }: Transaction): void {
  const text = getSelection()?.focusNode;
  if (!(text instanceof Text)) return;
  const start = view.posAtDOM(text, 0);
  const end = start + text.length;
  for (const step of steps) {
    if (!(step instanceof ReplaceStep) || step.to < start || step.from > end) continue;
    const { content } = step.slice;
    if (!content.content.every((node) => node.isText)) continue;
    const from = Math.max(step.from, start);
    const to = Math.min(step.to, end);
    text.replaceData(from - start, to - from, content.textBetween(0, content.size));
  }
}
