import { useEffect } from 'react';
import { confirm } from './ui/confirm';

interface UnsavedEdit {
  /** Completes "You have not saved …". */
  what: string;
  /** The screen's parameter that names what is being edited. With none, the edit lasts as long as its screen. */
  param?: string;
}

const edits = new Set<UnsavedEdit>();

/** While `isUnsaved`, going elsewhere or closing the window asks first. */
export function useUnsavedEdit(isUnsaved: boolean, what: string, param?: string): void {
  useEffect(() => {
    if (!isUnsaved) return;
    const edit = { what, param };
    edits.add(edit);
    return () => void edits.delete(edit);
  }, [isUnsaved, what, param]);
}

export const unsavedEdits = () => [...edits];

export const mayDiscard = (lost: UnsavedEdit[]) =>
  confirm({
    title: 'Discard your changes?',
    body: `You have not saved ${lost.map(({ what }) => what).join(' and ')}.`,
    action: 'Discard',
  });

/**
 * A slug or a tag is handed over when its field is left. A shortcut, or closing the window, leaves no field, so this
 * tells the one that has the focus, and lets it keep the focus.
 */
export function finishTyping(): void {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement) field.dispatchEvent(new FocusEvent('focusout', { bubbles: true }));
}
