import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { html as htmlLanguage } from '@codemirror/lang-html';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { search, searchKeymap } from '@codemirror/search';
import { EditorState, Transaction } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { splitBlocks } from '../../common/html-blocks';
import { sizedDifferences, splitWords } from './differences';

const colours = HighlightStyle.define([
  { tag: [tags.tagName, tags.angleBracket], color: 'var(--accent)' },
  { tag: [tags.attributeName, tags.comment, tags.character], color: 'var(--mantine-color-dimmed)' },
  { tag: tags.attributeValue, color: 'var(--good)' },
]);

/** By block and then by word, so that the cursor keeps its place between two distant changes. */
function changesBetween(before: string, after: string) {
  const compare = (split: (text: string) => string[], old: string, fresh: string) => {
    const tokens = (text: string) => split(text).map((key) => ({ key, size: key.length }));
    return sizedDifferences(tokens(old), tokens(fresh)).map(({ from, to, start, end }) => ({
      from,
      to,
      insert: fresh.slice(start, end),
    }));
  };
  return compare(splitBlocks, before, after).flatMap((block) =>
    compare(splitWords, before.slice(block.from, block.to), block.insert).map(({ from, to, insert }) => ({
      from: block.from + from,
      to: block.from + to,
      insert,
    })),
  );
}

export interface SourceView {
  html: () => string;
  replace: (html: string, options: { undoable: boolean }) => void;
  focus: () => void;
  destroy: () => void;
}

interface Options {
  html: string;
  onEdit: () => void;
  /** Any change of the text, also by `replace`. */
  onChange: () => void;
}

/** The article's HTML in CodeMirror. */
export function openSourceView(parent: HTMLElement, { html, onEdit, onChange }: Options): SourceView {
  const view = new EditorView({
    parent,
    doc: html,
    extensions: [
      // Left to itself, CodeMirror turns every CR LF into LF.
      EditorState.lineSeparator.of('\n'),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Body' }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged) onChange();
        if (transactions.some((change) => change.docChanged && !change.annotation(Transaction.remote)))
          onEdit();
      }),
      history(),
      search({ top: true }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      htmlLanguage({ autoCloseTags: false }),
      syntaxHighlighting(colours),
    ],
  });

  return {
    html: () => view.state.sliceDoc(),
    replace(text, { undoable }) {
      view.dispatch({
        changes: changesBetween(view.state.sliceDoc(), text),
        annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(undoable)],
      });
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
