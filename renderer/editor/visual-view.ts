import { Editor } from '@tiptap/core';
import { Placeholder } from '@tiptap/extensions';
import { EditorState } from '@tiptap/pm/state';
import { BodySource } from './body-source';
import { CONTENT } from './schema';

const NOT_AN_EDIT = 'notAnEdit';

export interface VisualView {
  editor: Editor;
  html: () => string;
  /** Text from the source view can be undone here; another person's cannot. */
  replace: (html: string, options: { undoable: boolean }) => void;
}

interface Options {
  html: string;
  onEdit: () => void;
  storeImage: (image: Blob) => Promise<string>;
}

/** The article in Tiptap. Its element is in no page until the caller puts it there. */
export function openVisualView({ html, onEdit }: Options): VisualView {
  const source = new BodySource();
  const editor = new Editor({
    extensions: [...CONTENT, Placeholder.configure({ placeholder: 'Write, or type / for more' })],
    editorProps: {
      attributes: { role: 'textbox', 'aria-label': 'Body', 'aria-multiline': 'true', spellcheck: 'true' },
      scrollMargin: 80,
      scrollThreshold: 80,
    },
    // Nothing listens to this extension's events, and it works them out on every keystroke.
    enableCoreExtensions: { delete: false },
    onUpdate: ({ transaction }) => {
      if (transaction.docChanged && !transaction.getMeta(NOT_AN_EDIT)) onEdit();
    },
  });
  const silently = (undoable: boolean) =>
    editor.state.tr
      .setMeta(NOT_AN_EDIT, true)
      .setMeta('preventAutolink', true)
      .setMeta('addToHistory', undoable);
  const { plugins } = editor.state;
  editor.view.updateState(EditorState.create({ doc: source.load(editor.schema, html), plugins }));

  return {
    editor,
    html: () => source.html(editor.state.doc),
    replace(text, { undoable }) {
      if (text === source.html(editor.state.doc)) return;
      const transaction = silently(undoable);
      source.replace(transaction, text);
      editor.view.dispatch(transaction);
    },
  };
}
