import { Group } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { IconLink, IconTrash } from '@tabler/icons-react';
import { findParentNode, getMarkRange, type Editor } from '@tiptap/core';
import { NodeSelection, TextSelection, type EditorState } from '@tiptap/pm/state';
import { useEditorState } from '@tiptap/react';
import { useEffect, useState, type KeyboardEvent } from 'react';
import { AttributeField, CommandTools, TABLE_COMMANDS, TEXT_COMMANDS } from './block-tools';
import { Floating } from './floating';
import { LinkForm, LinkTools } from './link-tools';
import { Tool } from './tool';

interface Subject {
  kind: 'text' | 'link' | 'image' | 'figure' | 'table' | 'codeBlock';
  from: number;
  to: number;
}

const nearestWithTools = findParentNode(({ type }) => ['figure', 'table', 'codeBlock'].includes(type.name));

/** What the toolbar is about. While someone types plain text that is nothing, and nothing renders. */
function subjectOf({ selection, schema }: EditorState): Subject | undefined {
  const { from, to, $from, empty } = selection;
  if (selection instanceof NodeSelection) {
    const { name } = selection.node.type;
    return name === 'image' || name === 'figure' ? { kind: name, from, to } : undefined;
  }
  const isText = selection instanceof TextSelection || $from.depth === 0;
  if (!empty && isText && !$from.parent.type.spec.code) return { kind: 'text', from, to };
  const link = $from.marks().find(({ type }) => type === schema.marks.link);
  const range = link && getMarkRange($from, link.type);
  if (range) return { kind: 'link', ...range };
  const around = nearestWithTools(selection);
  return (
    around && {
      kind: around.node.type.name as Subject['kind'],
      from: around.pos,
      to: around.pos + around.node.nodeSize,
    }
  );
}

function Tools({ editor, subject, onLink }: { editor: Editor; subject: Subject; onLink: () => void }) {
  const { kind, from, to } = subject;
  switch (kind) {
    case 'text':
      return (
        <>
          <CommandTools editor={editor} commands={TEXT_COMMANDS} />
          <Tool label="Link" icon={IconLink} pressed={editor.isActive('link')} onClick={onLink} />
        </>
      );
    case 'link':
      return <LinkTools editor={editor} onEdit={onLink} />;
    case 'table':
      return <CommandTools editor={editor} commands={TABLE_COMMANDS} />;
    case 'codeBlock':
      return (
        <AttributeField
          editor={editor}
          position={from}
          name="language"
          label="Language"
          width={120}
          clean={(text) => text.replace(/\s/g, '')}
        />
      );
    case 'image':
    case 'figure':
      return (
        <>
          <AttributeField editor={editor} position={from} name="alt" label="Alt text" width={320} />
          <Tool
            label="Remove image"
            icon={IconTrash}
            onClick={() => editor.chain().focus().deleteRange({ from, to }).run()}
          />
        </>
      );
  }
}

/** The tools for whatever is selected. Alt+F10 goes there, the arrow keys move along, and Escape comes back. */
export function Toolbar({ editor }: { editor: Editor }) {
  const [isLinking, setLinking] = useState(false);
  const state = useEditorState({
    editor,
    selector: () => subjectOf(editor.state) && editor.state,
    equalityFn: Object.is,
  });
  const subject = state && subjectOf(state);

  useEffect(() => {
    const { dom } = editor.view;
    const onKeyDown = getHotkeyHandler([
      [
        'mod+K',
        (event: Event) => {
          event.stopPropagation();
          setLinking(!editor.state.selection.$from.parent.type.spec.code);
        },
      ],
      ['alt+F10', () => document.querySelector<HTMLElement>('#editor-tools :is(input, button)')?.focus()],
    ]);
    dom.addEventListener('keydown', onKeyDown);
    return () => dom.removeEventListener('keydown', onKeyDown);
  }, [editor]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === 'Escape') {
      event.stopPropagation();
      editor.view.focus();
    } else if (step && event.target instanceof HTMLButtonElement) {
      const tools = [...event.currentTarget.querySelectorAll<HTMLElement>('input, button')];
      tools.at((tools.indexOf(event.target) + step) % tools.length)?.focus();
    }
  }

  if (!subject && !isLinking) return null;
  const { from, to } = subject ?? editor.state.selection;
  return (
    <Floating
      editor={editor}
      from={from}
      to={to}
      side="above"
      id="editor-tools"
      role="toolbar"
      aria-label="Formatting"
      onKeyDown={onKeyDown}
    >
      <Group gap={2} wrap="nowrap">
        {subject && !isLinking ? (
          <Tools editor={editor} subject={subject} onLink={() => setLinking(true)} />
        ) : (
          <LinkForm editor={editor} onClose={() => setLinking(false)} />
        )}
      </Group>
    </Floating>
  );
}
