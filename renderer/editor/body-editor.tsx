import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
  type Ref,
} from 'react';
import classes from './editor.module.css';
import { FindBar } from './find-bar';
import prose from './prose.module.css';
import { SlashMenu } from './slash-menu';
import { openSourceView, type SourceView } from './source-view';
import { Toolbar } from './toolbar';
import { openVisualView, type VisualView } from './visual-view';
import { countWords } from './word-count';

export interface BodyEditorHandle {
  /** Blocks that were not edited come back byte for byte. Cheap enough to call while someone types. */
  html(): string;
  /** Brings in another person's text, keeping the cursor and the undo history. It is not an edit. */
  replace(html: string): void;
  focus(): void;
}

interface Props {
  ref: Ref<BodyEditorHandle>;
  /** Read once. Later text comes through `replace`. */
  initialHtml: string;
  view: 'visual' | 'source';
  readOnly?: boolean;
  onEdit: () => void;
  /** Resolves to the address of the stored image. */
  storeImage: (image: Blob) => Promise<string>;
  onWordCount?: (words: number) => void;
}

/** Each new count renders a part of the screen, which costs more than a keystroke does. */
const COUNT_INTERVAL_MS = 1000;

export function BodyEditor({ ref, initialHtml, view, readOnly = false, ...callbacks }: Props) {
  const host = useRef<HTMLDivElement>(null);
  // While the source view is open it holds the text, and the visual one waits with its undo history.
  const views = useRef<{ visual?: VisualView; source?: SourceView }>({});
  const [visual, setVisual] = useState<VisualView>();
  const [firstHtml] = useState(initialHtml);
  const onEdit = useEffectEvent(() => callbacks.onEdit());
  const storeImage = useEffectEvent((image: Blob) => callbacks.storeImage(image));
  const onWordCount = useEffectEvent((words: number) => callbacks.onWordCount?.(words));

  useLayoutEffect(() => {
    const opened = openVisualView({ html: firstHtml, onEdit, storeImage });
    views.current.visual = opened;
    // eslint-disable-next-line react-hooks/set-state-in-effect -- the tools can render only once the editor exists
    setVisual(opened);
    return () => opened.editor.destroy();
  }, [firstHtml]);

  useLayoutEffect(() => {
    const open = views.current;
    const { visual: opened } = open;
    if (!host.current || !opened) return;
    if (view === 'visual') {
      if (open.source) opened.replace(open.source.html(), { undoable: true });
      delete open.source;
      const { editor } = opened;
      const { dom } = editor.view;
      editor.setEditable(!readOnly, false);
      host.current.append(dom);
      return () => dom.remove();
    }
    open.source = openSourceView(host.current, { html: (open.source ?? opened).html(), readOnly, onEdit });
    return open.source.destroy;
  }, [view, readOnly]);

  useImperativeHandle(
    ref,
    () => ({
      html: () => (views.current.source ?? views.current.visual)?.html() ?? firstHtml,
      replace: (html) => (views.current.source ?? views.current.visual)?.replace(html, { undoable: false }),
      focus: () => (views.current.source ?? views.current.visual?.editor.view)?.focus(),
    }),
    [firstHtml],
  );

  useEffect(() => {
    if (!visual) return;
    const { editor } = visual;
    let timer: number | undefined;
    const countSoon = () => {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        onWordCount(countWords(editor.state.doc));
      }, COUNT_INTERVAL_MS);
    };
    onWordCount(countWords(editor.state.doc));
    editor.on('update', countSoon);
    return () => {
      clearTimeout(timer);
      editor.off('update', countSoon);
    };
  }, [visual]);

  const shown = view === 'visual' ? visual : undefined;
  return (
    <div className={classes.editor}>
      {shown && <FindBar editor={shown.editor} readOnly={readOnly} />}
      <div ref={host} className={view === 'visual' ? prose.prose : classes.source} />
      {shown && !readOnly && (
        <>
          <Toolbar editor={shown.editor} />
          <SlashMenu editor={shown.editor} store={shown.slashMenu} />
        </>
      )}
    </div>
  );
}
