import { posToDOMRect, type Editor } from '@tiptap/core';
import { useWindowEvent } from '@mantine/hooks';
import { useEffectEvent, useLayoutEffect, useRef, type ComponentProps } from 'react';
import classes from './editor.module.css';

const GAP = 8;
/** The screen's header and the status bar cover about this much of the window's top and bottom. */
const EDGE = 56;

interface Props extends ComponentProps<'div'> {
  editor: Editor;
  /** The part of the document that it belongs to. */
  from: number;
  to: number;
  side: 'above' | 'below';
}

/** A panel beside a part of the text. It scrolls with the text, and changes sides where there is no room. */
export function Floating({ editor, from, to, side, className = '', ...props }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const place = () => {
    const panel = ref.current;
    const frame = panel?.offsetParent?.getBoundingClientRect();
    if (!panel || !frame) return;
    const node = editor.view.nodeDOM(from);
    const isWholeNode = node instanceof Element && editor.state.doc.nodeAt(from)?.nodeSize === to - from;
    const anchor = isWholeNode ? node.getBoundingClientRect() : posToDOMRect(editor.view, from, to);
    const { offsetWidth: width, offsetHeight: height } = panel;
    const above = anchor.top - GAP - height;
    const below = anchor.bottom + GAP;
    const fitsAbove = above > EDGE;
    const fitsBelow = below + height < innerHeight - EDGE;
    const top = fitsAbove && (side === 'above' || !fitsBelow) ? above : fitsBelow ? below : EDGE;
    const left = side === 'above' ? anchor.left + (anchor.width - width) / 2 : anchor.left;
    panel.style.top = `${top - frame.top}px`;
    panel.style.left = `${Math.max(0, Math.min(left - frame.left, frame.width - width))}px`;
  };
  useLayoutEffect(place);
  // What is inside can grow without this rendering, as a list of search results does.
  const onResize = useEffectEvent(place);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => onResize());
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  useWindowEvent('resize', place);
  return <div ref={ref} className={`${classes.floating} ${className}`} {...props} />;
}
