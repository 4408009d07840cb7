import { Button, Center } from '@mantine/core';
import { IconFile } from '@tabler/icons-react';
import { useState } from 'react';
import { byteSize } from '../../common/byte-size';
import { mediaPath } from '../../common/media';
import type { MediaItem } from '../../main/media/library';
import classes from './media.module.css';

const PAGE_SIZE = 120;

export const labelOf = ({ fileName, name }: MediaItem) => fileName || `${name.slice(0, 8)}…${name.slice(64)}`;

export function Thumbnail({ item }: { item: MediaItem }) {
  const form = item.forms.includes('480.webp') ? '480.webp' : undefined;
  return (
    <span className={classes.thumbnail}>
      {item.isPicture ? (
        <img src={mediaPath(item.name, form)} alt="" loading="lazy" />
      ) : (
        <IconFile size={32} aria-hidden />
      )}
    </span>
  );
}

interface MediaGridProps {
  items: MediaItem[];
  isChosen: (item: MediaItem) => boolean;
  onChoose: (item: MediaItem) => void;
}

export function MediaGrid({ items, isChosen, onChoose }: MediaGridProps) {
  const [shown, setShown] = useState(PAGE_SIZE);
  return (
    <div className={classes.scroller}>
      <ul className={classes.grid} aria-label="Files">
        {items.slice(0, shown).map((item) => (
          <li key={item.name}>
            <button aria-pressed={isChosen(item)} onClick={() => onChoose(item)}>
              <Thumbnail item={item} />
              <span dir="auto">{labelOf(item)}</span>
              <small>
                {byteSize(item.bytes)}
                {item.usedIn.length === 0 && ' · Unused'}
              </small>
            </button>
          </li>
        ))}
      </ul>
      {items.length > shown && (
        <Center mt="md">
          <Button variant="default" onClick={() => setShown(shown + PAGE_SIZE)}>
            Show more
          </Button>
        </Center>
      )}
    </div>
  );
}
