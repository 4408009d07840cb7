import { Button, Group, Text, TextInput } from '@mantine/core';
import { getHotkeyHandler, useHotkeys } from '@mantine/hooks';
import { IconChevronDown, IconChevronUp, IconLetterCase, IconX } from '@tabler/icons-react';
import type { Editor } from '@tiptap/core';
import { TextSelection, type Command } from '@tiptap/pm/state';
import { useEditorState } from '@tiptap/react';
import {
  findNext,
  findPrev,
  getMatchHighlights,
  replaceAll,
  replaceNext,
  setSearchState,
} from 'prosemirror-search';
import { useEffect, useRef, useState } from 'react';
import { counted } from '../../common/counted';
import classes from './editor.module.css';
import { LiteralQuery } from './literal-query';
import { Tool } from './tool';

function run({ state, view }: Editor, command: Command): void {
  command(state, view.dispatch);
  // ProseMirror scrolls to the selection only while it has the focus.
  view.dom.querySelector('.ProseMirror-active-search-match')?.scrollIntoView({ block: 'center' });
}

function matchCount({ state }: Editor): string {
  const matches = getMatchHighlights(state).find();
  const index = matches.findIndex(
    ({ from, to }) => from === state.selection.from && to === state.selection.to,
  );
  return index < 0 ? counted(matches.length, 'match', 'matches') : `${index + 1} of ${matches.length}`;
}

function OpenFindBar({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const [search, setSearch] = useState(() => {
    const { $from, $to } = editor.state.selection;
    return $from.sameParent($to) ? editor.state.doc.textBetween($from.pos, $to.pos) : '';
  });
  const [replace, setReplace] = useState('');
  const [caseSensitive, setCaseSensitive] = useState(false);
  const count = useEditorState({ editor, selector: () => matchCount(editor) });
  const field = useRef<HTMLInputElement>(null);
  useHotkeys([['mod+F', () => field.current?.select()]], [], true);

  useEffect(() => {
    const query = new LiteralQuery(search, replace, caseSensitive);
    const { tr, doc, selection } = editor.state;
    // Looking from the start of the selection keeps the match in place while the search grows.
    editor.view.dispatch(
      setSearchState(tr, query).setSelection(TextSelection.near(doc.resolve(selection.from))),
    );
    run(editor, findNext);
    return () => {
      if (!editor.isDestroyed) editor.view.dispatch(setSearchState(editor.state.tr, new LiteralQuery('')));
    };
  }, [editor, search, replace, caseSensitive]);

  const close = () => {
    onClose();
    editor.view.focus();
  };

  return (
    <Group
      role="search"
      aria-label="In this article"
      gap={4}
      className={classes.find}
      onKeyDown={getHotkeyHandler([['Escape', close]])}
    >
      <TextInput
        ref={field}
        autoFocus
        size="xs"
        flex={1}
        aria-label="Find"
        data-repeats
        placeholder="Find"
        value={search}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={getHotkeyHandler([
          ['Enter', () => run(editor, findNext)],
          ['shift+Enter', () => run(editor, findPrev)],
        ])}
      />
      <Text role="status" size="xs" c="dimmed" ta="center" miw={72}>
        {search && count}
      </Text>
      <Group gap={4} data-repeats>
        <Tool label="Previous match" icon={IconChevronUp} onClick={() => run(editor, findPrev)} />
        <Tool label="Next match" icon={IconChevronDown} onClick={() => run(editor, findNext)} />
      </Group>
      <Tool
        label="Match case"
        icon={IconLetterCase}
        pressed={caseSensitive}
        onClick={() => setCaseSensitive(!caseSensitive)}
      />
      <Tool label="Close search" icon={IconX} onClick={close} />
      <Group gap={4} w="100%" wrap="nowrap">
        <TextInput
          size="xs"
          flex={1}
          aria-label="Replace with"
          placeholder="Replace with"
          value={replace}
          onChange={(event) => setReplace(event.target.value)}
          onKeyDown={getHotkeyHandler([['Enter', () => run(editor, replaceNext)]])}
        />
        <Button variant="default" data-repeats onClick={() => run(editor, replaceNext)}>
          Replace
        </Button>
        <Button variant="default" onClick={() => run(editor, replaceAll)}>
          Replace all
        </Button>
      </Group>
    </Group>
  );
}

export function FindBar({ editor }: { editor: Editor }) {
  const [isOpen, setOpen] = useState(false);
  useHotkeys([['mod+F', () => setOpen(isOpen || editor.view.dom.checkVisibility())]], [], true);
  return isOpen && <OpenFindBar editor={editor} onClose={() => setOpen(false)} />;
}
