import { defaultTreeAdapter, type DefaultTreeAdapterTypes } from 'parse5';
import { BLOCK_TAGS, parseBody } from '../../../common/html-blocks';

type Node = DefaultTreeAdapterTypes.ChildNode;

const BLANK_LINE = /\n[ \t]*\n/;
const CONTAINERS = new Set(['blockquote', 'div', 'section', 'article', 'aside']);
const DEEPEST = 16;

/** `[caption]<img> Text[/caption]`, and the older form with the text in an attribute. */
const CAPTION =
  /\[caption\b([^\]]{0,2000})\]\s*((?:<a\s[^>]*>\s*)?<img\s[^>]*>(?:\s*<\/a>)?)([^]{0,5000}?)\[\/caption\]/g;

function captionsToFigures(html: string): string {
  return html.replace(CAPTION, (_, attributes: string, image: string, after: string) => {
    const caption = after.trim() || /\bcaption="([^"]*)"/.exec(attributes)?.[1];
    const align = /\balign="(\w+)"/.exec(attributes)?.[1];
    return `<figure${align ? ` class="${align}"` : ''}>${image}${caption ? `<figcaption>${caption}</figcaption>` : ''}</figure>`;
  });
}

/** Wraps the bare text between `start` and `end` in paragraphs. All else is copied from the source. */
function wrapText(html: string, nodes: Node[], start: number, end: number, depth: number): string {
  let [done, copied] = ['', start];
  /** The paragraph so far, and the white space after it, which becomes a break only if more follows. */
  let [run, space] = ['', ''];
  const take = (to: number) => html.slice(copied, (copied = Math.max(copied, to)));

  function flow(piece: string) {
    if (!run) done += space;
    else run += space.includes('\n') && !/<br\s*\/?>$/i.test(run.slice(-8)) ? '<br>\n' : space;
    [run, space] = [run + piece, ''];
  }
  function endRun(next: string) {
    done += (run && `<p>${run}</p>`) + space + next;
    [run, space] = ['', ''];
  }

  for (const node of nodes) {
    const location = node.sourceCodeLocation;
    if (!location) continue;
    const source = html.slice(location.startOffset, location.endOffset);
    const isElement = defaultTreeAdapter.isElementNode(node);

    if (defaultTreeAdapter.isTextNode(node)) {
      for (const [piece] of take(location.endOffset).matchAll(/\s+|\S(?:.*\S)?/g)) {
        if (piece.trim()) flow(piece);
        else if (BLANK_LINE.test((space += piece))) endRun('');
      }
    } else if (isElement && CONTAINERS.has(node.nodeName) && BLANK_LINE.test(source) && depth < DEEPEST) {
      const [from, to] = [
        node.sourceCodeLocation?.startTag?.endOffset,
        node.sourceCodeLocation?.endTag?.startOffset,
      ];
      endRun(take(from ?? copied));
      done += wrapText(
        html,
        node.childNodes,
        copied,
        (copied = Math.max(copied, to ?? location.endOffset)),
        depth + 1,
      );
      done += take(location.endOffset);
    } else if (
      BLOCK_TAGS.has(node.nodeName) ||
      ((!run || space.includes('\n')) && /^(#comment|script|style)$/.test(node.nodeName))
    ) {
      endRun(take(location.endOffset));
    } else {
      flow(take(location.endOffset));
    }
  }
  endRun(take(end));
  return done;
}

/**
 * The HTML that WordPress would show for a stored body. Its classic editor keeps paragraphs as blank lines and
 * captions as shortcodes; its block editor stores finished HTML, which stays as it is.
 */
export function renderWordPressBody(stored: string): string {
  if (stored.includes('<!-- wp:')) return stored;
  const html = captionsToFigures(stored);
  return wrapText(html, parseBody(html), 0, html.length, 0);
}
