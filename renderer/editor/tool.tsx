import { ActionIcon, Tooltip } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';

interface Props {
  label: string;
  icon: Icon;
  /** Given only for a button that switches something on and off. */
  pressed?: boolean;
  onClick: () => unknown;
}

/** A button that, when clicked, leaves the focus and the selection where they are. */
export function Tool({ label, icon: Picture, pressed, onClick }: Props) {
  return (
    <Tooltip label={label}>
      <ActionIcon
        aria-label={label}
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
