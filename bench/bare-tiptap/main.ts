import '@fontsource-variable/source-serif-4/index.css';
import { Editor } from '@tiptap/core';
import { StarterKit } from '@tiptap/starter-kit';

const editor = new Editor({ element: document.body, extensions: [StarterKit] });
Object.assign(window, { show: (html: string) => editor.commands.setContent(html) });
