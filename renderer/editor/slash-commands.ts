import {
  IconBlockquote,
  IconCode,
  IconH2,
  IconH3,
  IconHtml,
  IconList,
  IconListNumbers,
  IconPhoto,
  IconPilcrow,
  IconSeparatorHorizontal,
  IconTable,
  type Icon,
} from '@tabler/icons-react';
import type { ChainedCommands, Editor } from '@tiptap/core';
import { chooseImages } from './add-images';

export interface SlashCommand {
  label: string;
  icon: Icon;
  /** Other words that find it. */
  words: string;
  /** The Markdown that does the same. */
  shortcut?: string;
  run: (chain: ChainedCommands, editor: Editor) => ChainedCommands;
}

const COMMANDS: SlashCommand[] = [
  {
    label: 'Heading',
    icon: IconH2,
    words: 'h2',
    shortcut: '##',
    run: (chain) => chain.setHeading({ level: 2 }),
  },
  {
    label: 'Subheading',
    icon: IconH3,
    words: 'h3',
    shortcut: '###',
    run: (chain) => chain.setHeading({ level: 3 }),
  },
  {
    label: 'Bulleted list',
    icon: IconList,
    words: 'ul',
    shortcut: '-',
    run: (chain) => chain.toggleBulletList(),
  },
  {
    label: 'Numbered list',
    icon: IconListNumbers,
    words: 'ol',
    shortcut: '1.',
    run: (chain) => chain.toggleOrderedList(),
  },
  {
    label: 'Quote',
    icon: IconBlockquote,
    words: 'blockquote',
    shortcut: '>',
    run: (chain) => chain.setBlockquote(),
  },
  {
    label: 'Image',
    icon: IconPhoto,
    words: 'picture photo figure',
    run(chain, editor) {
      void chooseImages(editor);
      return chain;
    },
  },
  { label: 'Table', icon: IconTable, words: 'grid', run: (chain) => chain.insertTable() },
  {
    label: 'Code block',
    icon: IconCode,
    words: 'pre',
    shortcut: '```',
    run: (chain) => chain.setCodeBlock(),
  },
  {
    label: 'Divider',
    icon: IconSeparatorHorizontal,
    words: 'hr rule line',
    shortcut: '---',
    run: (chain) => chain.setHorizontalRule(),
  },
  { label: 'HTML', icon: IconHtml, words: 'raw embed', run: (chain) => chain.setNode('rawBlock') },
  { label: 'Text', icon: IconPilcrow, words: 'paragraph', run: (chain) => chain.clearNodes() },
];

export const findCommands = (query: string) =>
  COMMANDS.filter(({ label, words }) =>
    ` ${label} ${words}`.toLowerCase().includes(` ${query.toLowerCase()}`),
  );
