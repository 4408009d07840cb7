import { clamp } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState, type RefObject } from 'react';

/** Chromium lays out no element taller than 2²⁵ device pixels, so a longer list is laid out a stretch at a time. */
const STRETCH = 100_000;
/** This close to an end of the list, the stretch rests at that end. */
const MARGIN = 1000;
/** No wheel or key scrolls this many rows at once, and dragging the scroll bar by a pixel scrolls more. */
const JUMP = 40;

/** Which rows of equal height show under a header, and where. The scroll bar stands for the whole list. */
export function useRowsInView(
  scroller: RefObject<HTMLElement | null>,
  { count, rowHeight, headerHeight }: { count: number; rowHeight: number; headerHeight: number },
) {
  const laidOut = Math.min(count, STRETCH);
  const spare = count - laidOut;
  const [wanted, setSkipped] = useState(0);
  const skipped = Math.min(wanted, spare);
  const lastPlace = useRef(0);
  const virtualizer = useVirtualizer({
    count: laidOut,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    scrollMargin: headerHeight,
    scrollPaddingStart: headerHeight,
  });

  const place = () => (scroller.current?.scrollTop ?? 0) / rowHeight;
  /** Puts the stretch as far along the list as `row` is along `rows`, and returns how many rows lie before it. */
  function moveStretch(row: number, rows: number) {
    const before = Math.round(spare * clamp((row - MARGIN) / (rows - 2 * MARGIN), 0, 1));
    setSkipped(before);
    return before;
  }

  return {
    height: virtualizer.getTotalSize(),
    rows: virtualizer
      .getVirtualItems()
      .map(({ index, start }) => ({ index: skipped + index, top: start - headerHeight })),
    onScroll: () => {
      if (spare === 0) return;
      const row = place();
      const runsOut = (skipped > 0 && row < MARGIN / 2) || (skipped < spare && row > laidOut - MARGIN / 2);
      if (Math.abs(row - lastPlace.current) > JUMP) moveStretch(row, laidOut);
      else if (runsOut)
        virtualizer.scrollToOffset((skipped + row - moveStretch(skipped + row, count)) * rowHeight);
      lastPlace.current = place();
    },
    scrollTo: (index: number) => {
      const inStretch = index >= skipped && index < skipped + laidOut;
      virtualizer.scrollToIndex(index - (inStretch ? skipped : moveStretch(index, count)));
      lastPlace.current = place();
    },
  };
}
