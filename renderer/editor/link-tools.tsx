import { Text } from '@mantine/core';
import { IconExternalLink, IconPencil, IconUnlink } from '@tabler/icons-react';
import type { Editor } from '@tiptap/core';
import { Tool } from './tool';

export const currentAddress = (editor: Editor) =>
  (editor.getAttributes('link').href as string | undefined) ?? '';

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
