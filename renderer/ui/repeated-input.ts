/** Controls that people press several times in a row on purpose. Others say so with `data-repeats`. */
const REPEATING =
  'input, textarea, select, label, summary, [contenteditable=true], [aria-pressed], [data-repeats]';
const ACTIONS = 'button, a, [role=menuitem]';

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Makes a double click, or a key that is held down, act once. The first press may have put another control under the
 * pointer or given it the focus, and nobody has chosen that one.
 */
export function ignoreRepeatedInput(): void {
  let repeating: Element | null = null;

  function onClick(event: MouseEvent) {
    const control = (event.target as Element).closest(REPEATING);
    if (event.detail === 1) repeating = control;
    // A label passes its click on to its field.
    const isIntended =
      control && (control === repeating || control === (repeating as HTMLLabelElement | null)?.control);
    if (event.detail > 1 && !isIntended) swallow(event);
  }

  function onKey(event: KeyboardEvent) {
    const target = event.target as Element;
    if (!event.repeat || target.closest('[data-repeats]')) return;
    const pressesButton = [' ', 'Enter'].includes(event.key) && target.matches(ACTIONS);
    const submitsForm = event.key === 'Enter' && target.matches('input');
    if (pressesButton || submitsForm) swallow(event);
  }

  window.addEventListener('click', onClick, { capture: true });
  window.addEventListener('keydown', onKey, { capture: true });
}
