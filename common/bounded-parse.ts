// A browser's way of parsing can turn a few kilobytes into millions of elements, so it is done within limits.
import {
  defaultTreeAdapter,
  html as spec,
  parseFragment,
  type DefaultTreeAdapterTypes,
  type ParserError,
} from 'parse5';

const MOST_ATTRIBUTES = 100;
/** Browsers stop nesting at 512. */
const DEEPEST = 500;
/** Unclosed elements are repeated, attributes and all. That may add the body's own length, and this much. */
const SPARE_CHARACTERS = 20_000;

class TooIntricate extends Error {}

interface Options {
  mostElements?: number;
  sourceCodeLocationInfo?: boolean;
  onParseError?: (error: ParserError) => void;
}

/** Parses as a browser does inside an article's container. Gives `undefined` for a body that is past a limit. */
export function parseWithinLimits(
  html: string,
  { mostElements = Infinity, ...options }: Options,
): DefaultTreeAdapterTypes.DocumentFragment | undefined {
  let elements = 0;
  let characters = 0;
  let depth = 0;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    createElement(tagName, namespace, attributes) {
      attributes.splice(MOST_ATTRIBUTES);
      characters += '<>'.length + tagName.length;
      for (const { name, value } of attributes) characters += name.length + value.length;
      if (++elements > mostElements || characters > 2 * html.length + SPARE_CHARACTERS)
        throw new TooIntricate();
      return defaultTreeAdapter.createElement(tagName, namespace, attributes);
    },
    onItemPush() {
      if (depth++ > DEEPEST) throw new TooIntricate();
    },
    onItemPop: () => depth--,
  };
  try {
    const container = defaultTreeAdapter.createElement('div', spec.NS.HTML, []);
    return parseFragment(container, html, { ...options, treeAdapter });
  } catch (thrown) {
    if (thrown instanceof TooIntricate) return undefined;
    throw thrown;
  }
}
