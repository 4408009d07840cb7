import { Extension } from '@tiptap/core';
import { isHistoryTransaction } from '@tiptap/pm/history';
import type { Fragment, Node } from '@tiptap/pm/model';
import { Plugin, type Transaction } from '@tiptap/pm/state';
import { ReplaceStep } from '@tiptap/pm/transform';
import { idOf, markupOf } from './markup';

/** Marks a transaction whose text is taken exactly as it comes: another person's, or the source view's. */
export const NOT_AN_EDIT = 'notAnEdit';

const idsIn = ({ content }: Fragment): string[] =>
  content.flatMap((node) => [idOf(node) ?? [], idsIn(node.content)].flat());

function idsAddedBy(transaction: Transaction): string[] {
  if (transaction.getMeta(NOT_AN_EDIT) || isHistoryTransaction(transaction)) return [];
  return transaction.steps.flatMap((step) => (step instanceof ReplaceStep ? idsIn(step.slice.content) : []));
}

/** Splitting or pasting a block copies its attributes, but links need its `id` to stand once: on the first with text. */
export const UniqueIds = Extension.create({
  name: 'uniqueIds',
  addProseMirrorPlugins: () => [
    new Plugin({
      appendTransaction(transactions, _, state) {
        const ids = new Set(transactions.flatMap(idsAddedBy));
        if (ids.size === 0) return null;
        const holders: { node: Node; position: number }[] = [];
        state.doc.descendants((node, position) => {
          if (ids.has(idOf(node) ?? '')) holders.push({ node, position });
        });
        holders.sort((left, right) => Number(!left.node.textContent) - Number(!right.node.textContent));

        const { tr } = state;
        for (const { node, position } of holders) {
          const markup = markupOf(node);
          const { id = '', ...attributes } = markup.attributes ?? {};
          if (!ids.delete(id)) tr.setNodeAttribute(position, 'markup', { ...markup, attributes });
        }
        return tr.docChanged ? tr : null;
      },
    }),
  ],
});
