import { ActionIcon, Tooltip } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { KeyboardEvent } from 'react';

interface Props {
  label: string;
  icon: Icon;
  /** Given only for a button that switches something on and off. */
  pressed?: boolean;
  /** People press it several times in a row. */
  repeats?: boolean;
  onClick: () => unknown;
}

/** A field's key handler. An Enter that ends a composition is the input method's. */
export const onEnter = (act: () => void) => (event: KeyboardEvent) => {
  if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
  event.preventDefault();
  act();
};

/** A button that, when clicked, leaves the focus and the selection where they are. */
export function Tool({ label, icon: Picture, pressed, repeats, onClick }: Props) {
  return (
    <Tooltip label={label}>
      <ActionIcon
        aria-label={label}
        data-repeats={repeats}
        aria-pressed={pressed}
        variant={pressed ? 'light' : 'subtle'}
        color={pressed ? 'rubric' : 'gray'}
        onMouseDown={(event) => event.preventDefault()}
        onClick={onClick}
      >
        <Picture size={17} />
      </ActionIcon>
    </Tooltip>
  );
}
