import { useEffect, useState } from 'react';

/** Mantine gives the focus back when a dialog is closed, but not when it is unmounted while open, as these are. */
export function useFocusReturn(): void {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    },
    [opener],
  );
}
