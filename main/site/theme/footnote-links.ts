import { FOOTNOTE_MARK, numberMarks } from '../../../common/blocks/footnotes';
import { attributeOf } from './tags';

/** A link back goes inside a note's last paragraph. */
const LIST_TAG = /<(?:ol|ul|li)\b[^>]*>|<\/(?:ol|ul)>|(?:<\/p>\s*)?<\/li>/g;

/** Links each note of a sanitised body back to its mark, and gives each mark the number that its note has in the list. */
export function withFootnoteLinks(html: string): string {
  const seen = new Set<string>();
  const unlinked = new Set<string>();
  const marked = html.replace(FOOTNOTE_MARK, (mark, start: string, id: string) => {
    // A mark that has an id came with its own link back.
    const needsLink = !seen.has(id) && !attributeOf(start, 'id');
    seen.add(id);
    if (!needsLink) return mark;
    unlinked.add(id);
    return mark.replace(`href="#${id}"`, (href) => `${href} id="to-${id}" role="doc-noteref"`);
  });
  if (seen.size === 0) return html;

  const numbers = new Map<string, number>();
  const lists: { count: number; openItem?: string }[] = [];
  const linked = marked.replace(LIST_TAG, (tag) => {
    const list = lists.at(-1);
    if (/^<[ou]l/.test(tag)) lists.push({ count: (Number(attributeOf(tag, 'start')) || 1) - 1 });
    else if (/^<\/[ou]l/.test(tag)) lists.pop();
    else if (list && tag.startsWith('<li')) {
      list.count++;
      list.openItem = attributeOf(tag, 'id');
      if (list.openItem) numbers.set(list.openItem, list.count);
    } else if (list?.openItem && unlinked.delete(list.openItem))
      return `&nbsp;<a href="#to-${list.openItem}" class="footnote-backref" role="doc-backlink" aria-label="Back to mark ${list.count}">↩\ufe0e</a>${tag}`;
    return tag;
  });
  return numberMarks(linked, (id) => numbers.get(id));
}
