import { Text, TextInput } from '@mantine/core';
import { IconExternalLink, IconPencil, IconUnlink } from '@tabler/icons-react';
import type { Editor } from '@tiptap/core';
import { isAllowedUri } from '@tiptap/extension-link';
import { useState } from 'react';
import { Tool } from './tool';

const currentAddress = (editor: Editor) => (editor.getAttributes('link').href as string | undefined) ?? '';

/** People leave out the scheme, and a browser would take what remains for a path on the site. */
function completed(address: string): string {
  if (/^[^\s/:@]+@[^\s/]+$/.test(address)) return `mailto:${address}`;
  return /^[^\s/:.#?]+(\.[^\s/:.#?]+)+(:\d+)?([/?#]|$)/.test(address) ? `https://${address}` : address;
}

export function LinkForm({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const [address, setAddress] = useState(() => currentAddress(editor));
  const [error, setError] = useState<string>();

  function apply() {
    const href = completed(address.trim());
    if (!isAllowedUri(href)) {
      setError('Use a web, mail or phone address, or a path on this site.');
      return;
    }
    const { empty } = editor.state.selection;
    const chain = editor.chain();
    if (empty) chain.extendMarkRange('link');
    if (!href) chain.unsetLink();
    else if (!empty || editor.isActive('link')) chain.setLink({ href });
    else
      chain.insertContent({ type: 'text', text: address.trim(), marks: [{ type: 'link', attrs: { href } }] });
    chain.run();
    editor.commands.setTextSelection(editor.state.selection.to);
    editor.view.focus();
  }

  return (
    <TextInput
      autoFocus
      size="xs"
      w={320}
      aria-label="Link address"
      placeholder="Paste or type an address, then press Enter"
      value={address}
      error={error}
      onChange={(event) => setAddress(event.target.value)}
      onFocus={(event) => event.target.select()}
      onBlur={onClose}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
        event.preventDefault();
        apply();
      }}
    />
  );
}

export function LinkTools({ editor, onEdit }: { editor: Editor; onEdit: () => void }) {
  const address = currentAddress(editor);
  return (
    <>
      <Text size="xs" c="dimmed" truncate maw={280} px={6}>
        {address}
      </Text>
      {/^https?:/i.test(address) && (
        <Tool label="Open link" icon={IconExternalLink} onClick={() => window.open(address)} />
      )}
      <Tool label="Edit link" icon={IconPencil} onClick={onEdit} />
      <Tool label="Remove link" icon={IconUnlink} onClick={() => editor.chain().focus().unsetLink().run()} />
    </>
  );
}
