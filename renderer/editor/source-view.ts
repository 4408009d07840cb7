import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { html as htmlLanguage } from '@codemirror/lang-html';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { search, searchKeymap } from '@codemirror/search';
import { EditorState, Transaction } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { differences, measured, splitWords } from './differences';

const colours = HighlightStyle.define([
  { tag: [tags.tagName, tags.angleBracket], color: 'var(--accent)' },
  { tag: [tags.attributeName, tags.comment, tags.character], color: 'var(--mantine-color-dimmed)' },
  { tag: tags.attributeValue, color: 'var(--good)' },
]);

export interface SourceView {
  html: () => string;
  replace: (html: string) => void;
  focus: () => void;
  destroy: () => void;
}

/** The article's HTML in CodeMirror. */
export function openSourceView(
  parent: HTMLElement,
  { html, readOnly, onEdit }: { html: string; readOnly: boolean; onEdit: () => void },
): SourceView {
  const view = new EditorView({
    parent,
    doc: html,
    extensions: [
      // Left to itself, CodeMirror turns every CR LF into LF.
      EditorState.lineSeparator.of('\n'),
      EditorState.readOnly.of(readOnly),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Body' }),
      EditorView.updateListener.of(({ transactions }) => {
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
    replace(text) {
      const [before, after] = [splitWords(view.state.sliceDoc()), splitWords(text)];
      const lengths = (words: string[]) => words.map((word) => word.length);
      view.dispatch({
        changes: measured(differences(before, after), lengths(before), lengths(after)).map(
          ({ from, to, start, end }) => ({ from, to, insert: text.slice(start, end) }),
        ),
        annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
      });
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
