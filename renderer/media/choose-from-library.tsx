import { Button, Group, Stack, TextInput } from '@mantine/core';
import { modals } from '@mantine/modals';
import { IconPhoto, IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { matchesMedia, mediaPath } from '../../common/media';
import type { MediaItem } from '../../main/media/library';
import { Empty, Loaded } from '../ui/states';
import { labelOf, MediaGrid } from './media-grid';
import type { StoredFile } from './store-file';
import { useMedia } from './use-media';

interface LibraryProps {
  onePicture: boolean;
  onDone: (items: MediaItem[]) => void;
}

function Library({ onePicture, onDone }: LibraryProps) {
  const media = useMedia();
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState<MediaItem[]>([]);
  const isChosen = (item: MediaItem) => chosen.some(({ name }) => name === item.name);

  function choose(item: MediaItem) {
    if (onePicture) onDone([item]);
    else setChosen(isChosen(item) ? chosen.filter(({ name }) => name !== item.name) : [...chosen, item]);
  }

  return (
    <Stack gap="xs" h="60vh">
      <TextInput
        data-autofocus
        aria-label="Search the files"
        placeholder="File name or article"
        leftSection={<IconSearch size={14} />}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Loaded query={media}>
        {(items) => {
          const shown = items.filter(
            (item) => (item.isPicture || !onePicture) && matchesMedia(item, { search }),
          );
          if (shown.length === 0)
            return <Empty icon={IconPhoto} title={search ? 'No file matches' : 'No files yet'} />;
          return <MediaGrid items={shown} isChosen={isChosen} onChoose={choose} />;
        }}
      </Loaded>
      {!onePicture && (
        <Group justify="flex-end">
          <Button disabled={chosen.length === 0} onClick={() => onDone(chosen)}>
            Insert
          </Button>
        </Group>
      )}
    </Stack>
  );
}

const toStoredFile = (item: MediaItem): StoredFile => ({
  address: mediaPath(item.name),
  fileName: labelOf(item),
  bytes: item.bytes,
  isPicture: item.isPicture,
});

/** Asks for files that the site has already, in the order in which they are picked. Cancelling gives none. */
export function chooseFromLibrary({ onePicture = false } = {}): Promise<StoredFile[]> {
  return new Promise((resolve) => {
    function finish(items: MediaItem[]) {
      resolve(items.map(toStoredFile));
      modals.close(id);
    }
    const id = modals.open({
      title: 'Choose from the library',
      size: 760,
      children: <Library onePicture={onePicture} onDone={finish} />,
      onClose: () => resolve([]),
    });
  });
}
