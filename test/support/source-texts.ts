// What an export or a site says, read as simply as possible and without the importers, to compare their work with.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { decodeHTML, decodeXML } from 'entities';

const xmlText = (xml: string, name: string) => {
  const inside = new RegExp(`<${name}>([^]*?)</${name}>`).exec(xml)?.[1] ?? '';
  return inside.includes('<![CDATA[') ? inside.replace(/<!\[CDATA\[|\]\]>/g, '') : decodeXML(inside);
};

function wordPressTexts(xml: string) {
  const texts = new Map<string, string>();
  for (const [item] of xml.matchAll(/<item>[^]*?<\/item>/g))
    texts.set(xmlText(item, 'wp:post_id'), xmlText(item, 'content:encoded'));
  return (item: string) => texts.get(item.split(' ')[1] ?? '');
}

function ghostTexts(json: string) {
  const parsed = JSON.parse(json);
  const posts: Record<string, string>[] = (parsed.db?.[0] ?? parsed).data.posts;
  return (item: string, slug: string) => posts.find((post) => post.slug === slug)?.html ?? '';
}

/** Markdown's links become HTML's, and its code is escaped, so that all three can be read alike. */
function markdownText(given: string, file: string): string {
  let folder = given;
  while (!existsSync(path.join(folder, file))) folder = path.dirname(folder);
  return readFileSync(path.join(folder, file), 'utf8')
    .replace(/^\ufeff?\s*(---|\+\+\+)[^]*?\n\1/, '')
    .replace(/\{%-?\s*comment[^]*?endcomment\s*-?%\}/g, '')
    .replace(/^ *(```|~~~).*|^:::.*|\[[!^][\w-]+\]:?|^ *\d+[.)] |\{[:#].*?\}|\]\[.*?\]/gm, ' ')
    .replace(/\]\(<?([^()\s>]*)[^()]*\)|^ *\[.*?\]: *(\S+).*/gm, ' <a href="$1"> ');
}

/** Gives a function that finds the stored text of an article, by the report's name for it and by its slug. */
export function sourceTexts(given: string): (item: string, slug: string) => string | undefined {
  if (statSync(given).isDirectory()) return (item) => markdownText(given, item);
  const content = readFileSync(given, 'utf8');
  return given.endsWith('.json') ? ghostTexts(content) : wordPressTexts(content);
}

const UNSEEN = /<!--[^]*?-->|<(script|style|svg|noscript|object|iframe|select|textarea)\b[^]*?(?:<\/\1>|$)/gi;
/** Shortcodes, Liquid and bare addresses are not words that a reader saw. */
const SYNTAX = /\[\/?[a-z][\w-]*(?:[ =][^[\]]*)?\]|\{\{[^]*?\}\}|\{%[^]*?%\}|https?:\/\/\S+/gi;

export const textOf = (html: string) =>
  decodeHTML(html.replace(UNSEEN, ' ').replace(/<\/?[a-z][^<>]*>/gi, ' ')).toLowerCase();

export const wordsOf = (stored: string) =>
  new Set(
    textOf(stored)
      .replace(SYNTAX, ' ')
      .match(/\p{L}{2,}/gu),
  );

export const addressesOf = (html: string) =>
  [
    ...html
      .replace(UNSEEN, ' ')
      .matchAll(/<(?:a|img|audio|video|source)\b[^<>]*?\s(?:href|src)=["']([^"']+)/gi),
  ].map(([, address = '']) => decodeHTML(address).replace('__GHOST_URL__', '').trim());

/** The addresses that WordPress gave the terms of an export. */
export const termAddresses = (xml: string) =>
  [...xml.matchAll(/<wp:(category_nicename|tag_slug)>(?:<!\[CDATA\[)?([^<\]]+)/g)].map(
    ([, kind, slug = '']) => `/${kind === 'tag_slug' ? 'tag' : 'category'}/${slug}/`,
  );
