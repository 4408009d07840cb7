import { randomBytes } from 'node:crypto';
import { withUtm } from '../../common/link-address';
import type { Random } from '../../common/seeded-random';
import { addUser } from '../accounts/users';
import type { Database } from '../redis/database';
import { startClickRecorder } from './clicks';
import { createLink } from './create';

const DAYS = 60;
const DAY_MS = 86_400_000;

const LINKS: [code: string, title: string, path: string, source?: string][] = [
  ['news', 'Newsletter sign-up', 'newsletter'],
  ['launch', 'Launch announcement', 'launch', 'newsletter'],
  ['guide', 'Getting started guide', 'docs/start'],
  ['launch-social', 'Launch announcement, social', 'launch', 'social'],
  ['talk', 'Conference talk slides', 'talks/sorted-sets'],
  ['pricing', 'Plans and pricing', 'pricing'],
  ['launch-poster', 'Launch poster, QR code', 'launch', 'poster'],
  ['jobs', 'Open positions', 'careers'],
  ['podcast', 'Podcast, episode 12', 'podcast/12'],
  ['survey', 'Reader survey', 'survey'],
  ['status', 'Service status', 'status'],
  ['press', 'Press kit', 'press'],
];

const AGENTS = [
  'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36',
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1',
  'Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Mobile Safari/537.36',
  'Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0',
  'Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)',
  'Mozilla/5.0 (iPad; CPU OS 17_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.7 Mobile/15E148 Safari/604.1',
];

const REFERRERS = [
  '',
  'https://news.example.org/',
  'https://social.example.net/',
  'https://mail.example.com/',
  'https://forum.example.org/',
];

/** An address anywhere in the part of IPv4 that was handed out first, which spreads over most countries. */
export const sampleAddress = (random: Random) =>
  [random.integer(58, 126), random.integer(0, 255), random.integer(0, 255), random.integer(1, 254)].join('.');

/** A picker of what browsers and a chat program's preview send, the common ones more often. */
export function sampleHeaders(random: Random) {
  const agent = random.zipf(AGENTS);
  const referrer = random.zipf(REFERRERS);
  return () => ({ agent: agent(), referrer: referrer() });
}

/** Links, their owner, and two months of clicks, recorded as real ones are. */
export async function addSampleLinks(database: Database, random: Random) {
  // Nobody knows this password, so a sample site that is served has no open account.
  const owner = await addUser(database, 'editor@example.com', randomBytes(24).toString('hex'));
  const now = Date.now();
  const links = await Promise.all(
    LINKS.map(([code, title, path, source], at) =>
      createLink(database, {
        code,
        title,
        url: withUtm(`https://example.com/${path}`, source ? { source, campaign: 'launch' } : {}),
        campaign: source && 'Launch',
        owner: at % 3 === 2 ? undefined : owner,
        created: (now - (DAYS + at) * DAY_MS) / 1000,
      }),
    ),
  );

  const recorder = startClickRecorder(database);
  const link = random.zipf(links);
  const headers = sampleHeaders(random);
  const clients = Array.from({ length: 4000 }, () => sampleAddress(random));
  const regular = random.zipf(clients);
  for (let age = 0; age < DAYS; age++) {
    const weekend = new Date(now - age * DAY_MS).getUTCDay() % 6 === 0;
    const launch = age <= 12 ? 260 / (13 - age) : 0;
    const requests = (170 - age + launch) * (weekend ? 0.6 : 1) * (0.85 + 0.3 * random.next());
    for (let request = 0; request < requests; request++) {
      const visit = { method: 'GET', client: request % 2 ? regular() : random.pick(clients), ...headers() };
      recorder.record(link(), visit, now - (age + random.next()) * DAY_MS);
    }
  }
  await recorder.close();
  return { links: links.length };
}
