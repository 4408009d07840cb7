import { Extension, type Editor, type Range } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { Suggestion, type SuggestionProps } from '@tiptap/suggestion';
import { useEffect } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import classes from './editor.module.css';
import { Floating } from './floating';
import { findCommands, type SlashCommand } from './slash-commands';

type OpenMenu = SuggestionProps<SlashCommand, SlashCommand> & { active: number };
export type SlashMenuStore = StoreApi<{ menu?: OpenMenu }>;

const MENU_ID = 'slash-menu';
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** An existing paragraph that starts with a path is not a command. */
function isAlone(doc: Node, { from, to }: Range): boolean {
  const { parent } = doc.resolve(from);
  return parent.content.size === to - from && ['paragraph', 'heading'].includes(parent.type.name);
}

export function createSlashMenu(): { extension: Extension; store: SlashMenuStore } {
  const store: SlashMenuStore = createStore(() => ({}));
  const show = (menu?: OpenMenu) => store.setState({ menu: menu?.items.length ? menu : undefined });
  const open = (props: Omit<OpenMenu, 'active'>) =>
    show({
      ...props,
      items: findCommands(props.query, isAlone(props.editor.state.doc, props.range)),
      active: 0,
    });

  function onKeyDown({ event }: { event: KeyboardEvent }) {
    const { menu } = store.getState();
    if (!menu) return false;
    const { items, active } = menu;
    const step = STEPS[event.key];
    if (step) show({ ...menu, active: (active + step + items.length) % items.length });
    else if (event.key === 'Enter' || event.key === 'Tab') menu.command(items[active] as SlashCommand);
    else return false;
    return true;
  }

  const extension = Extension.create({
    name: 'slashMenu',
    // Ahead of lists and tables, which also want Enter and Tab.
    priority: 1000,
    addProseMirrorPlugins() {
      return [
        Suggestion<SlashCommand, SlashCommand>({
          editor: this.editor,
          char: '/',
          allow: ({ state, range }) => !state.doc.resolve(range.from).parent.type.spec.code,
          command({ editor, range, props }) {
            // The space that let the slash start a command goes with it.
            const hasSpace = editor.state.doc.textBetween(range.from - 1, range.from) === ' ';
            const chain = editor.chain().deleteRange({ from: range.from - Number(hasSpace), to: range.to });
            props.run(chain, editor);
            chain.run();
          },
          render: () => ({ onStart: open, onUpdate: open, onExit: () => show(), onKeyDown }),
        }),
      ];
    },
  });
  return { extension, store };
}

export function SlashMenu({ editor, store }: { editor: Editor; store: SlashMenuStore }) {
  const { menu } = useStore(store);
  const active = menu?.active;

  // The focus stays in the text, so that is where a screen reader learns of the chosen option.
  useEffect(() => {
    if (active === undefined) return;
    document.getElementById(`${MENU_ID}-${active}`)?.scrollIntoView({ block: 'nearest' });
    const { dom } = editor.view;
    const attributes = Object.entries({
      'aria-controls': MENU_ID,
      'aria-activedescendant': `${MENU_ID}-${active}`,
    });
    for (const [name, value] of attributes) dom.setAttribute(name, value);
    return () => attributes.forEach(([name]) => dom.removeAttribute(name));
  }, [editor, active]);

  if (!menu) return null;
  return (
    <Floating
      editor={editor}
      {...menu.range}
      side="below"
      id={MENU_ID}
      role="listbox"
      aria-label="Insert"
      tabIndex={0}
      className={classes.menu}
      onMouseDown={(event) => event.preventDefault()}
    >
      {menu.items.map((item, index) => (
        <div
          key={item.label}
          id={`${MENU_ID}-${index}`}
          role="option"
          aria-selected={index === active}
          className={classes.option}
          onMouseMove={() => store.setState({ menu: { ...menu, active: index } })}
          onClick={() => menu.command(item)}
        >
          <item.icon size={16} />
          {item.label}
          {item.shortcut && <kbd aria-hidden>{item.shortcut}</kbd>}
        </div>
      ))}
    </Floating>
  );
}
