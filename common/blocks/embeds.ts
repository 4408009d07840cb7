import { defaultTreeAdapter as tree, type DefaultTreeAdapterTypes } from 'parse5';
import { parseBody } from '../html-blocks';
import { htmlToText } from '../html-text';

/** Something on another site, which is shown as a player or else as a link. */
export interface Embed {
  address: string;
  title?: string;
}

export interface Player {
  provider: 'YouTube' | 'Vimeo';
  /** The player, on the terms under which its provider does not track readers. */
  src: string;
  /** Where people watch it. */
  page: string;
}

function webAddress(text = ''): URL | undefined {
  const address = text.trim().replace(/^\/\//, 'https://');
  return /^https?:\/\/\S+$/i.test(address) ? (URL.parse(address) ?? undefined) : undefined;
}

/** From "90", "90s" or "1h2m3s". */
function startSeconds({ searchParams, hash }: URL): number {
  const time = searchParams.get('t') ?? searchParams.get('start') ?? hash.replace(/^#t=/, '');
  const [, hours = 0, minutes = 0, seconds = 0] =
    /^(?:(\d{1,3})h)?(?:(\d{1,5})m)?(?:(\d{1,7})s?)?$/.exec(time) ?? [];
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

/** Leaves out the parameters that have no value. */
function withQuery(address: string, parameters: Record<string, string | number | undefined>): string {
  const url = new URL(address);
  for (const [name, value] of Object.entries(parameters))
    if (value) url.searchParams.set(name, String(value));
  return url.href;
}

function youTubePlayer(url: URL): Player | undefined {
  const path = url.hostname === 'youtu.be' ? `/embed${url.pathname}` : url.pathname;
  const named = /^\/(?:embed|shorts|live|v)\/([^/&]+)/.exec(path)?.[1] ?? url.searchParams.get('v') ?? '';
  const list = /^[\w-]+$/.exec(url.searchParams.get('list') ?? '')?.[0];
  // These two names are as long as a video's id.
  const isVideo = /^[\w-]{11}$/.test(named) && named !== 'videoseries' && named !== 'live_stream';
  if (!isVideo && !list) return undefined;
  const start = startSeconds(url);
  return {
    provider: 'YouTube',
    src: withQuery(`https://www.youtube-nocookie.com/embed/${isVideo ? named : 'videoseries'}`, {
      list,
      start,
    }),
    page: isVideo
      ? withQuery('https://www.youtube.com/watch', { v: named, list, t: start })
      : withQuery('https://www.youtube.com/playlist', { list }),
  };
}

const VIMEO_PATH =
  /^\/(?:video\/|channels\/[^/]+\/|(?:groups|album|showcase)\/[^/]+\/videos?\/)?(\d+)(?:\/([\da-f]+))?\/?$/;

function vimeoPlayer(url: URL): Player | undefined {
  const [, id, keyInPath] = VIMEO_PATH.exec(url.pathname) ?? [];
  if (!id) return undefined;
  // An unlisted video plays only with its key.
  const key = keyInPath ?? /^[\da-f]+$/.exec(url.searchParams.get('h') ?? '')?.[0];
  const start = startSeconds(url);
  const fragment = start ? `#t=${start}s` : '';
  return {
    provider: 'Vimeo',
    src: withQuery(`https://player.vimeo.com/video/${id}`, { h: key, dnt: 1 }) + fragment,
    page: `https://vimeo.com/${id}${key ? `/${key}` : ''}${fragment}`,
  };
}

/** The player for any address of a video on YouTube or Vimeo. */
export function playerOf(address: string): Player | undefined {
  const url = webAddress(address);
  if (!url) return undefined;
  if (/^(youtu\.be|((www|m|music)\.)?youtube(-nocookie)?\.com)$/.test(url.hostname))
    return youTubePlayer(url);
  return /^((www|player)\.)?vimeo\.com$/.test(url.hostname) ? vimeoPlayer(url) : undefined;
}

/** Longer text, or code that shows more words than this, is a page or an example rather than embed code. */
const LONGEST_CODE = 50_000;
const MOST_SHOWN_CHARACTERS = 2000;
const PLACEHOLDER_TITLES = /^(youtube video player|vimeo-player)$/i;

interface Tag {
  name: string;
  attributes: Partial<Record<string, string>>;
}

function tagsIn(html: string): Tag[] {
  const tags: Tag[] = [];
  const waiting: DefaultTreeAdapterTypes.ChildNode[] = parseBody(html)?.reverse() ?? [];
  for (let node; (node = waiting.pop());) {
    if (!tree.isElementNode(node)) continue;
    const attributes = Object.fromEntries(node.attrs.map(({ name, value }) => [name, value]));
    tags.push({ name: node.tagName, attributes });
    waiting.push(...node.childNodes.toReversed());
  }
  return tags;
}

function embedAt(address: string | undefined, title = ''): Embed[] {
  const url = webAddress(address);
  if (!url) return [];
  const embed = { address: playerOf(url.href)?.page ?? url.href };
  return [title && !PLACEHOLDER_TITLES.test(title) ? { ...embed, title } : embed];
}

function embedsInCode(html: string): Embed[] {
  const text = htmlToText(html).replace(/\s+/g, ' ');
  if (text.length > MOST_SHOWN_CHARACTERS) return [];
  const tags = tagsIn(html);
  const named = (...names: string[]) => tags.filter(({ name }) => names.includes(name));

  const frames = named('iframe', 'embed').flatMap(({ attributes }) =>
    embedAt(attributes.src, attributes.title),
  );
  if (frames.length > 0) return frames;

  // A social network's code is a quotation, which a script dresses up. Its last link leads to the post.
  const script = named('script').find(({ attributes }) => webAddress(attributes.src))?.attributes.src;
  const quote = named('blockquote')[0]?.attributes;
  const links = named('a').map(({ attributes }) => attributes.href);
  if (quote && (script || /embed|tweet|instagram/.test(quote.class ?? '')))
    return embedAt(quote['data-instgrm-permalink'] ?? quote.cite ?? links.at(-1), text);
  if (!script) return [];
  return links.length > 0
    ? embedAt(links[0], text)
    : embedAt(script.replace(/^(.*\/\/gist\.github\.com\/[^?]*)\.js\b.*/, '$1'));
}

/** What `text` embeds, if it is nothing but embed code, or addresses that each have a line to themselves. */
export function readEmbeds(text: string): Embed[] {
  const trimmed = text.trim();
  if (trimmed.length > LONGEST_CODE) return [];
  if (trimmed.startsWith('<') && trimmed.endsWith('>')) return embedsInCode(trimmed);
  const lines = trimmed.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  return lines.every((line) => /^http/i.test(line) && webAddress(line))
    ? lines.map((address) => ({ address }))
    : [];
}
