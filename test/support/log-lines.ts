import { closeSync, openSync, writeSync } from 'node:fs';
import type { Random } from '../../common/seeded-random';
import type { Request } from '../../main/traffic/request';
import { plausibleRequests } from '../../main/traffic/sample';

export const FIREFOX = 'Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0';

/** As nginx writes `$time_local`. */
const logTime = (time: number) =>
  new Date(time * 1000).toUTCString().replace(/^\w+, (\d+) (\w+) (\d+) (\S+) GMT$/, '$1/$2/$3:$4 +0000');

export const MAY_17 = { from: '2015-05-17', to: '2015-05-17' };
export const ALL_OF_MAY = { from: '2015-05-01', to: '2015-05-31' };

type LineParts = Partial<Omit<Request, 'time'>> & { time?: number | string };

/** A line in the combined format: by default a page view on 17 May 2015. */
export function logLine(target: string, parts: LineParts = {}): string {
  const { client = '192.0.2.1', time = '17/May/2015:10:05:03 +0000', method = 'GET', status = 200 } = parts;
  const { referrer = '-', agent = FIREFOX } = parts;
  const when = typeof time === 'string' ? time : logTime(time);
  return `${client} - - [${when}] "${method} ${target} HTTP/1.1" ${status} 5120 "${referrer}" "${agent}"`;
}

export const asLog = (lines: string[]) => lines.map((line) => `${line}\n`).join('');

/** Writes exactly this many varied lines, over the last 30 days of May 2015. */
export function writeVariedLog(
  file: string,
  random: Random,
  lines: number,
  pages = 5000,
  visitors = 50_000,
): void {
  const paths = Array.from(
    { length: pages },
    (_, rank) => `/articles/${2000 + (rank % 15)}/story-number-${rank}/`,
  );
  // The plan's count is an average, so it aims a little higher.
  const plan = {
    paths,
    requests: lines + 6 * Math.sqrt(lines),
    visitors,
    days: 30,
    end: Date.UTC(2015, 5, 1) / 1000,
  };
  const descriptor = openSync(file, 'w');
  let [written, text] = [0, ''];
  for (const request of plausibleRequests(random, plan)) {
    text += `${logLine(request.target, request)}\n`;
    if (++written === lines) break;
    if (written % 5000 > 0) continue;
    writeSync(descriptor, text);
    text = '';
  }
  writeSync(descriptor, text);
  closeSync(descriptor);
}
