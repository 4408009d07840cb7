import { decodeHTMLAttribute } from 'entities';
import { defaultTreeAdapter as tree, parseFragment, serialize, type DefaultTreeAdapterTypes } from 'parse5';
import { FilterXSS } from 'xss';
import { Markup, markup } from './markup';

type Element = DefaultTreeAdapterTypes.Element;

const words = (text: string) => text.split(/\s+/);
const allow = (tags: string, attributes: string) =>
  words(tags).map((tag): [string, string[]] => [
    tag,
    words(`id class style title lang dir role aria-label aria-hidden hidden ${attributes}`.trim()),
  ]);

const ALLOWED = Object.fromEntries([
  ...allow(
    `abbr acronym address article aside b bdi bdo big br caption center cite code dd dfn div dl dt em figcaption figure
    footer header hr i kbd mark p picture rb rp rt ruby s samp section small span strike strong sub summary sup tbody
    tfoot thead tr tt u ul var wbr`,
    'align',
  ),
  ...allow('h1 h2 h3 h4 h5 h6', 'align aria-level'),
  ...allow('a', 'href name rel target hreflang'),
  ...allow('blockquote q del ins time', 'cite datetime'),
  ...allow('ol li data details', 'start reversed type value open'),
  ...allow('pre table td th col colgroup', 'tabindex align valign colspan rowspan span scope headers width'),
  ...allow('img source', 'src srcset sizes media type alt width height align loading'),
  ...allow(
    'audio video track',
    'src poster controls loop muted playsinline preload width height kind srclang label',
  ),
  ...allow('iframe', 'src width height sandbox allowfullscreen loading'),
  ...allow(
    'math mi mn mo ms mtext mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd',
    'display',
  ),
  ...allow(
    'svg g path circle ellipse rect line polyline polygon text',
    'viewbox width height d x y x1 y1 x2 y2 cx cy r rx ry points transform fill stroke stroke-width',
  ),
]);

/** Elements whose text is not for reading. Of any other that is not allowed, the text stays. */
const DROPPED = new Set(
  words('script style template noscript noembed noframes title textarea select annotation'),
);
const ADDRESSES = new Set(['href', 'src', 'poster', 'cite']);
const SAFE_SCHEMES = /^(https?|mailto|tel|ftp):$/;
/** Browsers stop nesting at 512. */
const DEEPEST = 500;

/** `adapt` has judged the addresses, with a URL parser. The library's own rule would drop relative ones. */
const filter = new FilterXSS({
  allowList: ALLOWED,
  stripIgnoreTag: true,
  onTagAttr: (_tag, name, value, allowed) =>
    allowed && ADDRESSES.has(name) ? markup`${name}="${decodeHTMLAttribute(value)}"`.text : undefined,
});

const valueOf = (element: Element, name: string) =>
  element.attrs.find((attribute) => attribute.name === name)?.value;

function set(element: Element, name: string, value: string) {
  element.attrs = [...element.attrs.filter((attribute) => attribute.name !== name), { name, value }];
}

function checkAddresses(element: Element, base: string | undefined) {
  const resolve = (address: string) => URL.parse(address, base ?? 'https://site/');
  element.attrs = element.attrs.flatMap((attribute) => {
    const { name, value } = attribute;
    if (name === 'srcset' && base)
      return { name, value: value.replace(/(?<=^|,\s+)\S+/g, (address) => resolve(address)?.href ?? '') };
    if (!ADDRESSES.has(name)) return attribute;
    if (element.tagName === 'img' && /^data:image\//i.test(value)) return attribute;
    const url = resolve(value);
    return url && SAFE_SCHEMES.test(url.protocol) ? { name, value: base ? url.href : value } : [];
  });
}

function isDropped(element: Element): boolean {
  // An embed is another site's page, which runs in that site's origin.
  if (element.tagName === 'iframe') return !/^(https?:)?\/\//i.test(valueOf(element, 'src') ?? '');
  return DROPPED.has(element.tagName);
}

/** Adds what keyboards and screen readers need and old bodies seldom have. */
function makeAccessible(element: Element, outline: { level: number }) {
  const { tagName } = element;
  if (tagName === 'img') set(element, 'alt', valueOf(element, 'alt')?.trim() ?? '');
  if (tagName === 'iframe' && !valueOf(element, 'title'))
    set(element, 'title', `Embedded: ${valueOf(element, 'src') ?? ''}`);
  if (tagName === 'pre' || tagName === 'table') set(element, 'tabindex', '0');
  // The corner of a table heads nothing, and WordPress wraps pictures in a list that defines nothing.
  if (tagName === 'th' && element.childNodes.length === 0) element.tagName = 'td';
  if (tagName === 'dl' && element.childNodes.every(({ nodeName }) => nodeName !== 'dd' && nodeName !== 'div'))
    for (const node of [element, ...element.childNodes])
      if (tree.isElementNode(node) && /^d[lt]$/.test(node.tagName)) node.tagName = 'div';
  if (/^h[1-6]$/.test(tagName)) {
    const level = Number(tagName[1]);
    outline.level = Math.min(level, outline.level + 1);
    if (outline.level !== level) set(element, 'aria-level', String(outline.level));
  }
}

function adapt(
  parent: DefaultTreeAdapterTypes.ParentNode,
  base: string | undefined,
  outline: { level: number },
  depth: number,
) {
  parent.childNodes = parent.childNodes.filter((node) => {
    if (!tree.isElementNode(node)) return tree.isTextNode(node);
    if (depth > DEEPEST || isDropped(node)) return false;
    if (node.tagName === 'iframe') {
      node.childNodes = [];
      set(node, 'sandbox', 'allow-scripts allow-same-origin allow-popups allow-presentation');
    }
    // Their text would be written out as markup.
    if (node.tagName === 'xmp' || node.tagName === 'plaintext') node.tagName = 'pre';
    checkAddresses(node, base);
    makeAccessible(node, outline);
    adapt(node, base, outline, depth + 1);
    return true;
  });
}

/**
 * A stored body as readers get it. Parsing it as a browser does closes what it leaves open, and the sanitiser has the
 * last word. With `base`, as in a feed, its addresses become absolute.
 */
export function safeBody(html: string, base?: string): Markup {
  const fragment = parseFragment(html);
  adapt(fragment, base, { level: 1 }, 0);
  return new Markup(filter.process(serialize(fragment)));
}
