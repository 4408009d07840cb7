import { INDEXES } from '../../common/article';
import { batches } from '../../common/batches';
import type { Random } from '../../common/seeded-random';
import type { Database } from '../../main/redis/database';

const TAGS = Array.from({ length: 200 }, (_, rank) => `tag${rank + 1}`);

/** A source of made-up words, some far more common than others as in real prose. */
export function vocabulary(random: Random): () => string {
  const syllable = () => random.pick('bcdfghklmnprstvw'.split('')) + random.pick('aeiou'.split(''));
  return random.zipf(
    Array.from({ length: 30_000 }, () => Array.from({ length: random.integer(1, 4) }, syllable).join('')),
  );
}

export function prose(word: () => string, words: number): string {
  const paragraph = () => `<p>${Array.from({ length: 50 }, word).join(' ')}.</p>`;
  return Array.from({ length: Math.ceil(words / 50) }, paragraph).join('\n');
}

/** Published posts with three Zipf-distributed tags and heavy-tailed, independent counts, written with plain commands. */
export async function generateArticles(
  { redis, keys }: Database,
  random: Random,
  count: number,
  words: number,
) {
  const tag = random.zipf(TAGS);
  const word = vocabulary(random);
  const heavyTailed = (scale: number) => Math.floor(scale / (1 - random.next()) ** 0.8) - scale;
  await redis.hset(
    keys.articleTagNames(),
    TAGS.flatMap((name) => [name, name]),
  );

  for (const batch of batches([...Array(count).keys()], 500)) {
    const writes = batch.flatMap((number) => {
      const id = `${random.integer(0, 2 ** 31).toString(16)}-${number}`;
      const date = random.integer(1.2e9, 1.75e9);
      const tags = [...new Set([tag(), tag(), tag()])];
      const scores = { date, comments: heavyTailed(3), likes: heavyTailed(10), views: heavyTailed(200) };
      const header = {
        title: `${word()} ${word()} ${word()}`,
        date,
        url: `/posts/${id}`,
        content: keys.articleContent(id),
      };
      return [
        redis.hset(keys.articleHeader(id), { ...header, tags: JSON.stringify(tags) }),
        redis.set(header.content, prose(word, words)),
        ...Object.entries(INDEXES).map(([name, index]) =>
          redis.zadd(keys.articleIndex(index), scores[name as keyof typeof scores], id),
        ),
        ...tags.map((name) => redis.zadd(keys.articleTag(name), 0, id)),
      ];
    });
    await Promise.all(writes);
  }
}
