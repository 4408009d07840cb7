import { Fragment, Slice } from '@tiptap/pm/model';
import type { EditorState } from '@tiptap/pm/state';
import { SearchQuery, type SearchResult } from 'prosemirror-search';

/** Finds and replaces text as it was typed, except that a straight quote also finds the curly ones that it turns into. */
export class LiteralQuery extends SearchQuery {
  constructor(search: string, replace = '', caseSensitive = false) {
    // The library's plain search compares in lower case, which shifts its positions after a letter like İ.
    const pattern = search
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replaceAll("'", "['‘’]")
      .replaceAll('"', '["“”„«»]');
    super({ search: pattern, regexp: true, replace, caseSensitive });
  }

  /** The library would read `$1` as a group, and cannot escape it at the start. */
  override getReplacements({ doc, schema }: EditorState, { from, to }: SearchResult) {
    const text = this.replace ? schema.text(this.replace, doc.nodeAt(from)?.marks) : null;
    return [{ from, to, insert: new Slice(Fragment.from(text), 0, 0) }];
  }
}
