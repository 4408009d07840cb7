export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  ...children: (string | Element)[]
) {
  const created = document.createElement(name);
  created.append(...children);
  return created;
}

/** An attribute that goes through the clipboard as text. Tiptap's own would come back as a number if it could. */
export const textAttribute = (name: string) => ({
  default: '',
  parseHTML: (parsed: HTMLElement) => parsed.getAttribute(`data-${name}`),
  renderHTML: (attributes: Record<string, unknown>) => ({ [`data-${name}`]: attributes[name] }),
});
