import { BLANK_ARTICLE, type Status } from '../../common/article';
import { nowInSeconds } from '../../common/days';
import { RubricError } from '../../common/errors';
import { mediaPath } from '../../common/media';
import { seededRandom, type Random } from '../../common/seeded-random';
import { articlePath, slugStem } from '../../common/slug';
import { importSources } from '../articles/import/import-articles';
import type { SourceArticle } from '../articles/import/source';
import { addSampleLinks } from '../links/sample';
import { nameMedia } from '../media/identify';
import { ensureMedia } from '../media/store';
import type { Database } from '../redis/database';
import { readSiteSettings, saveSiteSettings } from '../site-settings';
import type { Task } from '../task';
import { addSampleTraffic } from '../traffic/sample';
import { createPainter } from './covers';
import { isEmpty } from './is-empty';
import { createWriter, type Writer } from './prose';
import { TOPICS, type Topic } from './topics';

const POSTS = 120;
const DAY = 86_400;

const PINNED_POST = 2;
const TILE_SIZES = [400, 200, 400];

interface Makings {
  random: Random;
  writer: Writer;
  coverOf: (topic: Topic, turn: number) => string;
}

/** Stores a few covers for each topic, and gives a function that hands out a topic's covers in turn. */
async function addCovers(database: Database, random: Random): Promise<Makings['coverOf']> {
  const painters = TILE_SIZES.map((size) => createPainter(random, size));
  const addresses = new Map<Topic, string[]>();
  for (const topic of TOPICS) {
    const covers = painters.map((paint, at) => paint(topic.palette, `${topic.tag}-${at + 1}.png`));
    for (const cover of covers)
      await ensureMedia(database, nameMedia(cover.full), () => Promise.resolve(cover));
    addresses.set(
      topic,
      covers.map(({ full }) => mediaPath(nameMedia(full))),
    );
  }
  return (topic, turn) => addresses.get(topic)?.[turn % TILE_SIZES.length] ?? '';
}

function samplePost({ random, writer, coverOf }: Makings, number: number): SourceArticle {
  // Topics take turns, so that no list shows one cover twice.
  const topic = TOPICS[number % TOPICS.length] as Topic;
  const { title, subject } = writer.headline(topic);
  const second = random.pick(TOPICS);
  const status: Status = number === 0 ? 'scheduled' : number % 30 === 4 ? 'draft' : 'published';
  const date =
    nowInSeconds() + (status === 'scheduled' ? 3 * DAY : -number * 3 * DAY + random.integer(0, DAY));
  const views = status === 'published' ? Math.round(120 / (random.next() + 0.004) ** 0.9) : 0;
  const comments = Array.from(
    { length: Math.min(24, Math.floor((views * random.next()) / 90)) },
    (_, index) => ({
      id: String(index),
      // The desk answers the second comment.
      ...(index === 2
        ? { author: topic.author, parent: '1', staff: true }
        : { author: `Reader ${random.integer(1, 99)}` }),
      email: '',
      date: date + (index + 1) * 3000,
      text: index === 2 ? writer.reply(topic) : writer.comment(topic),
      approved: index > 0 || number > 12,
    }),
  );
  return {
    id: `sample-${number}`,
    fields: {
      ...BLANK_ARTICLE,
      status,
      title,
      date,
      author: topic.author,
      excerpt: writer.summary({ ...topic, things: [subject] }),
      tags: [topic.tag, ...(random.next() < 0.5 ? [second.tag] : []), random.pick(topic.narrower)],
      body: writer.body({ ...topic, things: [subject, subject, ...topic.things] }, random.integer(6, 12)),
      cover: {
        src: coverOf(topic, Math.floor(number / TOPICS.length) + (number % TOPICS.length)),
        alt: 'A pattern of arcs and circles',
        caption: '',
      },
      pinned: number === PINNED_POST,
    },
    counts: { views, likes: Math.floor((views * random.next()) / 25) },
    comments,
  };
}

function sampleArticles(makings: Makings): { article: SourceArticle; item: string }[] {
  const body = '<p>This site is generated, to show what Rubric does. Edit or delete anything in it.</p>';
  const about = { ...BLANK_ARTICLE, kind: 'page', status: 'published', title: 'About', body } as const;
  const posts = Array.from({ length: POSTS }, (_, number) => samplePost(makings, number));
  return [{ id: 'sample-about', fields: about }, ...posts].map((article) => ({
    article,
    item: article.fields.title,
  }));
}

/** Fills an empty database with articles, comments, short links and traffic. */
export async function loadSampleSite(database: Database, _input: undefined, task: Task) {
  if (!(await isEmpty(database))) {
    throw new RubricError('conflict', 'This database is not empty, so the example site was not added to it.');
  }
  const settings = await readSiteSettings(database);
  if (!settings.title)
    await saveSiteSettings(database, {
      title: 'Marginalia',
      description: 'Notes on films, music, food and more',
      headerMenu: 'Films /tags/movie\nMusic /tags/music\nFood /tags/food\nPopular /popular\nAbout /about',
      footerMenu: 'Tags /tags\nArchive /archive\nAbout /about\nFeed /feed.xml',
    });
  const random = seededRandom(1);
  const articles = sampleArticles({
    random,
    writer: createWriter(random),
    coverOf: await addCovers(database, random),
  });
  const { posts } = await importSources(database, [articles], task, { restoreDeleted: true });

  task.report({ message: 'Adding short links and traffic…' });
  await addSampleLinks(database, random);
  const published = articles
    .map(({ article }) => article)
    .filter(({ fields }) => fields.status === 'published');
  const mostReadFirst = published.sort(
    (left, right) => (right.counts?.views ?? 0) - (left.counts?.views ?? 0),
  );
  await addSampleTraffic(
    database,
    random,
    ['/', ...mostReadFirst.map(({ fields }) => articlePath(fields.kind, slugStem(fields)))],
    settings.trafficSite,
  );
  return { posts };
}
