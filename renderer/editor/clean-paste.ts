const WORD_BULLET = '[style*="mso-list:ignore" i], [style*="mso-list: ignore" i]';

/** Word sends a list as paragraphs, each with its level in a style and its bullet or number as text. */
function rebuildWordLists(body: HTMLElement): void {
  let open: Element[] = [];
  let openId: string | undefined;
  for (const paragraph of body.querySelectorAll('p[style*="mso-list"]')) {
    const [, id, level] = /mso-list:\s*(l\d+) level(\d)/.exec(paragraph.getAttribute('style') ?? '') ?? [];
    if (!level) continue;
    if (paragraph.previousElementSibling !== open[0] || (level === '1' && id !== openId)) open = [];
    if (open.length === 0) openId = id;
    const bullet = paragraph.querySelector(WORD_BULLET);
    const marker = bullet?.textContent.trim() ?? '';
    bullet?.remove();

    open = open.slice(0, Number(level));
    if (open.length < Number(level)) {
      const list = body.ownerDocument.createElement(/^\(?\w+[.)]/.test(marker) ? 'ol' : 'ul');
      if (/^\d+[.)]$/.test(marker)) list.setAttribute('start', marker.slice(0, -1));
      const parent = open.at(-1)?.lastElementChild;
      if (parent) parent.append(list);
      else paragraph.before(list);
      open.push(list);
    }
    const item = body.ownerDocument.createElement('li');
    item.append(paragraph);
    open.at(-1)?.append(item);
  }
}

/** Google Docs says with styles what HTML has elements for, and underlines its links itself. */
function readStyles(body: HTMLElement): void {
  for (const span of body.querySelectorAll<HTMLElement>('span[style]')) {
    const tag = { super: 'sup', sub: 'sub' }[span.style.verticalAlign];
    if (!tag) continue;
    const script = body.ownerDocument.createElement(tag);
    span.before(script);
    script.append(span);
  }
  for (const styled of body.querySelectorAll<HTMLElement>('[style]')) {
    if (styled.closest('a')) styled.style.removeProperty('text-decoration');
    // A page's own weight for headings is not emphasis.
    if (styled.closest('h1, h2, h3, h4, h5, h6, th')) styled.style.removeProperty('font-weight');
  }
}

/**
 * Prepares HTML from another program for the schema, which then keeps structure, emphasis and links, and
 * leaves fonts, colours, classes and scripts behind. The result is an inert document: nothing in it loads or runs.
 */
export function cleanPaste(html: string): HTMLElement {
  const { body } = new DOMParser().parseFromString(html, 'text/html');
  rebuildWordLists(body);
  readStyles(body);
  // ProseMirror would build nodes with whatever attributes this names.
  for (const slice of body.querySelectorAll('[data-pm-slice]')) slice.removeAttribute('data-pm-slice');
  const spacers =
    'br.Apple-interchange-newline, [id^="docs-internal-guid"] > br:is(:first-child, :not(span + br))';
  for (const spacer of body.querySelectorAll(spacers)) spacer.remove();
  for (const paragraph of body.querySelectorAll('p')) {
    if (!paragraph.textContent.trim() && !paragraph.querySelector('img, iframe')) paragraph.remove();
  }
  return body;
}
