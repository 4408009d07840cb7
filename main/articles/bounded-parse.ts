// A browser's way of parsing can turn a few kilobytes into millions of elements, so it is done within limits.
import { defaultTreeAdapter, parseFragment, type DefaultTreeAdapterMap } from 'parse5';

/** Elements whose text is not for reading, and which pages leave out. */
export const DROPPED = new Set(
  'script style template noscript noembed noframes title textarea select annotation'.split(' '),
);

/** Twice what Rubric stores. Only another program can write more. */
export const LONGEST_BODY = 8_000_000;
/** Parsing a longer body could hold up other work, so a thread takes those, one at a time. */
export const LONG_BODY = 100_000;

const MOST_ELEMENTS = 100_000;
const MOST_ATTRIBUTES = 100;
/** Browsers stop nesting at 512. */
const DEEPEST = 500;
/** Unclosed elements are repeated, attributes and all. That may add the body's own length, and this much. */
const SPARE_CHARACTERS = 20_000;

class TooIntricate extends Error {}

function boundedAdapter(length: number): typeof defaultTreeAdapter {
  let elements = 0;
  let characters = 0;
  let depth = 0;
  return {
    ...defaultTreeAdapter,
    createElement(tagName, namespace, attributes) {
      attributes.splice(MOST_ATTRIBUTES);
      characters += '<>'.length + tagName.length;
      for (const { name, value } of attributes) characters += name.length + value.length;
      if (++elements > MOST_ELEMENTS || characters > 2 * length + SPARE_CHARACTERS) throw new TooIntricate();
      return defaultTreeAdapter.createElement(tagName, namespace, attributes);
    },
    onItemPush() {
      if (depth++ > DEEPEST) throw new TooIntricate();
    },
    onItemPop: () => depth--,
  };
}

/** The body's tree, or `undefined` if it is past a limit. */
export function parseWithinLimits(html: string): DefaultTreeAdapterMap['documentFragment'] | undefined {
  try {
    return parseFragment(html, { treeAdapter: boundedAdapter(html.length) });
  } catch (thrown) {
    if (thrown instanceof TooIntricate) return undefined;
    throw thrown;
  }
}
