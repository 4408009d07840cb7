import type { Random } from '../../common/seeded-random';

const words = (list: string) => list.split(', ');

/** Each topic is a tag, with things to write about and narrower tags that go with it. */
export const TOPICS = [
  {
    tag: 'movie',
    things: words(
      'silent comedies, the long take, a midnight screening, road movies, subtitles, film grain, the last reel',
    ),
    narrower: words('classics, festivals, reviews'),
  },
  {
    tag: 'music',
    things: words(
      'film scores, the cello, a borrowed piano, B-sides, field recordings, the second verse, brass bands',
    ),
    narrower: words('jazz, vinyl, reviews'),
  },
  {
    tag: 'food',
    things: words(
      'sourdough, winter soup, market tomatoes, a cast-iron pan, pickled lemons, cold noodles, plum jam',
    ),
    narrower: words('baking, recipes, Street Food'),
  },
  {
    tag: 'travel',
    things: words(
      'night trains, the harbour ferry, paper maps, a mountain pass, off-season islands, small stations',
    ),
    narrower: words('walking, Street Food, 日本'),
  },
  {
    tag: 'code',
    things: words('sorted sets, small functions, a slow query, error messages, the build, old laptops'),
    narrower: words('Redis, C++, C#, Getting Started'),
  },
  {
    tag: 'books',
    things: words('marginal notes, short novels, second-hand shops, red ink, first sentences, the index'),
    narrower: words('classics, reviews, typography'),
  },
];

const TITLES = words(
  'In praise of _, What I learned from _, Notes on _, A year with _, Coming back to _, The trouble with _, A short history of _, Making time for _, Second thoughts on _, A beginner’s guide to _, The case for _, One evening with _',
);
const OPENINGS = words(
  'For a long time, On a wet afternoon, By the second week, Against my better judgement, Some years ago, More than once, In the end, To my surprise',
);
const CLAUSES = words(
  'I took _ for granted, nobody at the table agreed about _, I filled a notebook with questions about _, the talk turned to _ again, I tried to explain _ to a friend, I gave a whole weekend to _, I changed my mind about _',
);
const ENDINGS = words(
  'and the details mattered more than the plan, though it took patience, and I have not regretted it, which is how most good things start, but the simple way proved the best, and the rest followed from there',
);

export const headline = (random: Random, things: string[]) =>
  random.pick(TITLES).replace('_', random.pick(things));

export const sentence = (random: Random, things: string[]) =>
  `${random.pick(OPENINGS)}, ${random.pick(CLAUSES).replace('_', random.pick(things))}, ${random.pick(ENDINGS)}.`;

export function articleBody(random: Random, things: string[], blocks: number): string {
  const sentences = (count: number) => Array.from({ length: count }, () => sentence(random, things));
  const block = (index: number) => {
    if (index % 4 === 2) return `<h2>${headline(random, things)}</h2>`;
    if (index % 7 === 4) return `<blockquote><p>${sentence(random, things)}</p></blockquote>`;
    if (index % 9 === 7)
      return `<ul>${sentences(3)
        .map((text) => `<li>${text}</li>`)
        .join('')}</ul>`;
    return `<p>${sentences(random.integer(2, 4)).join(' ')}</p>`;
  };
  return [...Array.from({ length: blocks }, (_, index) => block(index)), block(0)].join('\n');
}
