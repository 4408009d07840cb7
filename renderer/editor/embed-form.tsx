import { TextInput } from '@mantine/core';
import type { Editor } from '@tiptap/core';
import { useState } from 'react';
import { readEmbeds } from '../../common/blocks/embeds';
import { completedAddress } from './link-address';
import { addEmbeds } from './paste-embeds';
import { onEnter } from './tool';

export function EmbedForm({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const [text, setText] = useState('');
  const [error, setError] = useState<string>();

  function apply() {
    const embeds = readEmbeds(completedAddress(text.trim()) ?? text);
    if (embeds.length > 0) addEmbeds(editor, embeds);
    else setError('That is neither a web address nor embed code that holds one.');
  }

  return (
    <TextInput
      autoFocus
      size="xs"
      w={360}
      miw={0}
      aria-label="Address or embed code"
      placeholder="Paste an address or embed code, then press Enter"
      value={text}
      error={error}
      onChange={(event) => setText(event.target.value)}
      onBlur={onClose}
      onKeyDown={onEnter(apply)}
    />
  );
}
