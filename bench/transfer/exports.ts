// One generated blog, as WordPress, Ghost and Hugo each would hand it over.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { batches } from '../../common/batches';
import type { Random } from '../../common/seeded-random';
import { ghostExport, ghostPost } from '../../test/support/ghost';
import { scratchFile, scratchFolder } from '../../test/support/scratch';
import { wxr, wxrItem } from '../../test/support/wxr';
import { vocabulary } from '../articles/generate';

const TAGS = Array.from({ length: 200 }, (_, rank) => `Topic ${rank + 1}`);

/** Plain words, then words in italics, plain words again, and a link. */
type Paragraph = [string, string, string, string];

export interface Post {
  id: number;
  title: string;
  tags: string[];
  paragraphs: Paragraph[];
}

/** Posts of 800 words in 16 paragraphs, with three tags. */
export function generatePosts(random: Random, count: number): Post[] {
  const word = vocabulary(random);
  const tag = random.zipf(TAGS);
  const words = (length: number) => Array.from({ length }, word).join(' ');
  const stock = Array.from({ length: 5000 }, (): Paragraph => [words(25), words(2), words(20), words(3)]);
  return Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    title: words(5),
    tags: [...new Set([tag(), tag(), tag()])],
    paragraphs: Array.from({ length: 16 }, () => random.pick(stock)),
  }));
}

const LINK = 'https://example.com/more';
const inline = ([start, italic, middle, link]: Paragraph) =>
  `${start} <em>${italic}</em> ${middle} <a href="${LINK}">${link}</a>.`;

function fileOf(name: string, [head, tail]: string[], posts: Post[], spell: (post: Post) => string): string {
  const file = scratchFile(name, head ?? '');
  for (const batch of batches(posts, 500)) appendFileSync(file, batch.map(spell).join(''));
  appendFileSync(file, tail ?? '');
  return file;
}

export function wordPressFile(posts: Post[], editor: 'classic' | 'block'): string {
  const block = (html: string) => `<!-- wp:paragraph -->\n<p>${html}</p>\n<!-- /wp:paragraph -->`;
  return fileOf('wordpress.xml', wxr([]).split(/(?=<\/channel>)/), posts, ({ paragraphs, ...post }) => {
    const parts = paragraphs.map(inline);
    return wxrItem({ ...post, body: (editor === 'block' ? parts.map(block) : parts).join('\n\n') });
  });
}

/** The document that Ghost's editor keeps beside the HTML. */
function lexical(paragraphs: Paragraph[]): string {
  const text = (words: string, format = 0) => ({
    detail: 0,
    format,
    mode: 'normal',
    style: '',
    text: words,
    type: 'extended-text',
    version: 1,
  });
  const parent = (type: string, children: object[]) => ({
    children,
    direction: 'ltr',
    format: '',
    indent: 0,
    type,
    version: 1,
  });
  const children = paragraphs.map(([start, italic, middle, link]) =>
    parent('paragraph', [
      text(start),
      text(italic, 2),
      text(middle),
      { ...parent('link', [text(link)]), url: LINK },
    ]),
  );
  return JSON.stringify({ root: parent('root', children) });
}

export function ghostJsonFile(posts: Post[]): string {
  const tables = ghostExport({
    posts: [],
    tags: TAGS.map((name) => ({ id: name, name })),
    posts_tags: posts.flatMap(({ id, tags }) =>
      tags.map((tag, order) => ({ post_id: `p${id}`, tag_id: tag, sort_order: order })),
    ),
    users: [{ id: '1', name: 'News desk' }],
    posts_authors: posts.map(({ id }) => ({ post_id: `p${id}`, author_id: '1', sort_order: 0 })),
  });
  return fileOf(
    'ghost.json',
    JSON.stringify(tables).split(/(?<="posts":\[)/),
    posts,
    ({ id, title, paragraphs }) => {
      const row = ghostPost(id, {
        title,
        lexical: lexical(paragraphs),
        html: paragraphs.map((paragraph) => `<p>${inline(paragraph)}</p>`).join(''),
        plaintext: paragraphs.map((paragraph) => paragraph.join(' ')).join('\n\n'),
      });
      return (id > 1 ? ',' : '') + JSON.stringify(row);
    },
  );
}

export function markdownFolder(posts: Post[]): string {
  const folder = scratchFolder();
  mkdirSync(path.join(folder, 'posts'));
  for (const { id, title, tags, paragraphs } of posts) {
    const text = paragraphs.map(
      ([start, italic, middle, link]) => `${start} *${italic}* ${middle} [${link}](${LINK}).`,
    );
    const matter = `title: ${title}\ndate: 2020-01-01T10:00:00Z\ntags: [${tags.join(', ')}]`;
    writeFileSync(path.join(folder, 'posts', `post-${id}.md`), `---\n${matter}\n---\n${text.join('\n\n')}\n`);
  }
  return folder;
}
