import { BLANK_ARTICLE, type Status } from '../../common/article';
import { nowInSeconds } from '../../common/days';
import { RubricError } from '../../common/errors';
import { seededRandom, type Random } from '../../common/seeded-random';
import { articlePath, slugStem } from '../../common/slug';
import { importSources } from '../articles/import/import-articles';
import type { SourceArticle } from '../articles/import/source';
import { addSampleLinks } from '../links/sample';
import type { Database } from '../redis/database';

import { readSiteSettings, saveSiteSettings } from '../site-settings';
import type { Task } from '../task';
import { addSampleTraffic } from '../traffic/sample';
import { isEmpty } from './is-empty';
import { articleBody, headline, sentence, TOPICS } from './prose';

const POSTS = 120;
const DAY = 86_400;

function samplePost(random: Random, number: number, titles: Set<string>): SourceArticle {
  const topic = random.pick(TOPICS);
  const second = random.pick(TOPICS);
  let title;
  do title = headline(random, topic.things);
  while (titles.has(title));
  titles.add(title);

  const status: Status = number === 0 ? 'scheduled' : number % 30 === 4 ? 'draft' : 'published';
  const date =
    nowInSeconds() + (status === 'scheduled' ? 3 * DAY : -number * 3 * DAY + random.integer(0, DAY));
  const views = status === 'published' ? Math.round(120 / (random.next() + 0.004) ** 0.9) : 0;
  const comments = Array.from(
    { length: Math.min(24, Math.floor((views * random.next()) / 90)) },
    (_, index) => ({
      id: String(index),
      author: `Reader ${random.integer(1, 99)}`,
      email: '',
      date: date + random.integer(600, DAY),
      text: sentence(random, topic.things),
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
      author: 'The editors',
      excerpt: sentence(random, topic.things),
      tags: [topic.tag, ...(random.next() < 0.5 ? [second.tag] : []), random.pick(topic.narrower)],
      body: articleBody(random, topic.things, random.integer(4, 12)),
    },
    counts: { views, likes: Math.floor((views * random.next()) / 25) },
    comments,
  };
}

function sampleArticles(random: Random): { article: SourceArticle; item: string }[] {
  const titles = new Set<string>();
  const body = '<p>This site is generated, to show what Rubric does. Edit or delete anything in it.</p>';
  const about = { ...BLANK_ARTICLE, kind: 'page', status: 'published', title: 'About', body } as const;
  const posts = Array.from({ length: POSTS }, (_, number) => samplePost(random, number, titles));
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
    });
  const random = seededRandom(1);
  const articles = sampleArticles(random);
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
