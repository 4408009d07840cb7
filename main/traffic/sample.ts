import type { Random } from '../../common/seeded-random';
import type { Database } from '../redis/database';
import { startRecorder } from './recorder';
import type { Request } from './request';
import { SECONDS } from './windows';
import { nowInSeconds } from '../../common/days';

const webKit = 'AppleWebKit/537.36 (KHTML, like Gecko)';
const BROWSERS: ((version: number) => string)[] = [
  (version) => `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${webKit} Chrome/${version}.0.0.0 Safari/537.36`,
  (version) =>
    `Mozilla/5.0 (iPhone; CPU iPhone OS 17_${version % 7} like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.${version % 7} Mobile/15E148 Safari/604.1`,
  (version) => `Mozilla/5.0 (Linux; Android 10; K) ${webKit} Chrome/${version}.0.0.0 Mobile Safari/537.36`,
  (version) => `Mozilla/5.0 (X11; Linux x86_64; rv:${version}.0) Gecko/20100101 Firefox/${version}.0`,
  (version) =>
    `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${webKit} Chrome/${version}.0.0.0 Safari/537.36 Edg/${version}.0.0.0`,
  (version) =>
    `Mozilla/5.0 (iPad; CPU OS 16_${version % 7} like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/16.${version % 7} Mobile/15E148 Safari/604.1`,
];
const BOTS = [
  'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)',
  'Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)',
  'Mozilla/5.0 (compatible; AhrefsBot/7.0; +http://ahrefs.com/robot/)',
  'curl/8.5.0',
];
const REFERRERS = [
  ...['-', 'https://www.google.com/', 'https://news.ycombinator.com/', 'https://duckduckgo.com/'],
  ...[
    'https://www.reddit.com/r/redis/',
    'https://github.com/',
    'https://lobste.rs/',
    'https://www.bing.com/',
  ],
];
const FILES = [
  '/style.css',
  '/favicon.ico',
  '/feed.xml',
  '/fonts/reading.woff2',
  '/images/cover.jpg',
  '/app.js',
];
const MISSING = ['/wp-login.php', '/apple-touch-icon.png', '/.env', '/archive/2019', '/admin'];

const CAMPAIGNS = [
  'utm_source=newsletter&utm_medium=email&utm_campaign=weekly',
  'utm_source=newsletter&utm_medium=email&utm_campaign=launch',
  'utm_source=mastodon&utm_medium=social&utm_campaign=launch',
  'utm_source=podcast&utm_medium=sponsor&utm_campaign=spring',
];

export interface TrafficPlan {
  /** The most popular first. */
  paths: string[];
  /** About how many requests. */
  requests: number;
  visitors: number;
  days: number;
  /** Epoch seconds. */
  end: number;
}

/** Made-up requests in order of time: busier by day and towards the end, with files, bots and errors among them. */
export function* plausibleRequests(random: Random, plan: TrafficPlan): Generator<Request> {
  const page = random.zipf(plan.paths);
  const referrer = random.zipf(REFERRERS);
  const file = random.zipf(FILES);
  const missing = random.zipf(MISSING);
  const browser = random.zipf(BROWSERS);
  const octet = () => random.integer(1, 254);
  const people = Array.from({ length: plan.visitors }, () => ({
    client:
      random.next() < 0.1
        ? `2a02:${random.integer(0x100, 0x8fff).toString(16)}::${octet()}:${octet()}`
        : `${random.integer(11, 220)}.${octet()}.${octet()}.${octet()}`,
    agent: browser()(random.integer(100, 140)),
  }));
  const regular = random.zipf(people);

  function outcome(): Pick<Request, 'method' | 'target' | 'status'> {
    const roll = random.next();
    const get = (target: string, status = 200) => ({ method: 'GET', target, status });
    if (roll < 0.3) return get(file(), roll < 0.08 ? 304 : 200);
    if (roll < 0.33) return get(missing(), 404);
    if (roll < 0.35) return get(page(), 301);
    if (roll < 0.352) return get(page(), 502);
    if (roll < 0.36) return { ...get(page()), method: 'POST' };
    return get(roll < 0.45 ? `${page()}?utm_campaign=${random.integer(1, 999)}` : page());
  }

  const length = plan.days * SECONDS.day;
  // The rhythm of the day and the growth each average one.
  const rhythm = (time: number) =>
    1 + 0.6 * Math.sin((2 * Math.PI * (time - 9 * SECONDS.hour)) / SECONDS.day);
  const growth = (time: number) => 1.25 - (0.5 * (plan.end - time)) / length;
  for (let time = plan.end - length; time < plan.end;) {
    const { client, agent } = random.next() < 0.5 ? regular() : random.pick(people);
    const bot = random.next() < 0.15;
    yield {
      time: Math.floor(time),
      ...outcome(),
      client,
      agent: bot ? random.pick(BOTS) : agent,
      referrer: referrer(),
    };
    time -= (Math.log(1 - random.next()) * length) / (plan.requests * rhythm(time) * growth(time));
  }
}

/** Records 30 days of traffic to these pages, the most popular first, up to now. */
export async function addSampleTraffic(
  database: Database,
  random: Random,
  paths: string[],
  site = 'example',
) {
  const recorder = await startRecorder(database, site);
  const plan = { paths, requests: 60_000, visitors: 9000, days: 30, end: nowInSeconds() };
  const campaign = random.zipf(CAMPAIGNS);
  for (const request of plausibleRequests(random, plan))
    recorder.record({ ...request, target: request.target.replace(/utm_.*/, () => campaign()) });
  await recorder.close();
}
