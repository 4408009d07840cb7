import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { readLinks } from '../../main/links/link';
import { sampleAddress, sampleHeaders } from '../../main/links/sample';
import type { Database } from '../../main/redis/database';
import { scratchFile } from '../../test/support/scratch';
import { BROWSER, serveRubric } from '../../test/support/site';
import { median, type Row, type Run } from '../suite';

const ROUNDS = 3;
const SECONDS = 2;

const BARE_SERVER = `
  const server = require('node:http').createServer((request, response) =>
    response.writeHead(302, { Location: 'https://example.com/a/page', 'Cache-Control': 'no-store', 'Content-Length': 0 }).end());
  server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

/** A wrk script that sends these requests in turn. JSON's strings are also Lua's. */
function wrkScript(requests: { path: string; headers: Record<string, string> }[]): string {
  const raw = requests.map(({ path, headers }) => {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    return `GET ${path} HTTP/1.1\r\nHost: localhost\r\n${lines.join('')}`;
  });
  const file = scratchFile('requests', raw.map((request) => `${request}\r\n\0`).join(''));
  return scratchFile(
    'requests.lua',
    `local requests, at = {}, 0
     for one in io.open(${JSON.stringify(file)}):read('*a'):gmatch('%Z+') do requests[#requests + 1] = one end
     function request() at = at % #requests + 1 return requests[at] end`,
  );
}

async function requestsPerSecond(url: string, script: string, seconds: number): Promise<number> {
  const { stdout } = await promisify(execFile)('wrk', ['-t1', '-c64', `-d${seconds}s`, '-s', script, url]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`Some requests failed:\n${stdout}`);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)?.[1]);
}

export function sameVisitor(code: string): string {
  return wrkScript([{ path: `/${code}`, headers: { 'User-Agent': BROWSER } }]);
}

/** People only, so that every redirect must become a click. Each link is as likely as any other. */
export function variedVisitors(codes: string[], { random }: Run): string {
  const headers = sampleHeaders(random);
  const requests = Array.from({ length: Math.max(100_000, 2 * codes.length) }, () => {
    const { agent, referrer } = headers();
    const person = agent.startsWith('Mozilla') ? agent : BROWSER;
    return {
      path: `/${random.pick(codes)}`,
      headers: {
        'User-Agent': person,
        'X-Forwarded-For': sampleAddress(random),
        ...(referrer && { Referer: referrer }),
      },
    };
  });
  return wrkScript(requests);
}

interface Load {
  name: string;
  codes: string[];
  script: string;
  serveArguments?: string[];
  target?: number;
}

/** `rubric serve` against a bare node:http server, in turns, and then what it recorded against what it served. */
export async function* measureRedirects(database: Database, load: Load): AsyncGenerator<Row> {
  const { name, codes, script, target } = load;
  const countClicks = async () =>
    (await readLinks(database, codes)).reduce((sum, link) => sum + (link?.visits ?? 0), 0);
  const before = await countClicks();
  const rubric = await serveRubric(database.settings.url, load.serveArguments);
  const bare = spawn(process.execPath, ['-e', BARE_SERVER]);
  const rates = { rubric: [] as number[], bare: [] as number[] };
  let served;
  try {
    const bareUrl = String(await once(bare.stdout, 'data')).trim();
    for (const url of [rubric.url, bareUrl]) await requestsPerSecond(url, script, 1);
    for (let round = 0; round < ROUNDS; round++) {
      rates.bare.push(await requestsPerSecond(bareUrl, script, SECONDS));
      rates.rubric.push(await requestsPerSecond(rubric.url, script, SECONDS));
    }
  } finally {
    bare.kill();
    // wrk does not count the replies that are on their way when it stops, so the server's own count is used.
    served = Number((await rubric.stop()).log.at(-1)?.redirected);
  }

  const perSecond = (all: number[]) => `${Math.round(median(all)).toLocaleString('en')}/s`;
  yield {
    name: `Redirects, ${name}`,
    measured: perSecond(rates.rubric),
    baseline: `bare node:http ${perSecond(rates.bare)}`,
    ratio: median(rates.rubric) / median(rates.bare),
    target,
  };
  const recorded = (await countClicks()) - before;
  yield {
    name: `Clicks recorded, ${name}`,
    measured: recorded.toLocaleString('en'),
    baseline: `served ${served.toLocaleString('en')}`,
    ratio: Math.min(recorded / served, served / recorded),
    target: 1,
  };
}
