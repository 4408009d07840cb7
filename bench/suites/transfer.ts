import { execFile } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { byteSize } from '../../common/byte-size';
import { counted } from '../../common/counted';
import { startRedis, type TestServer } from '../../test/support/redis-server';
import { scratchFolder } from '../../test/support/scratch';
import { openWindow } from '../../test/support/window';
import { measureCommand } from '../measure-command';
import { longestTask } from '../responsiveness';
import { slowestCommand } from '../slowlog';
import { elapsedMs, median, milliseconds, withinLimit, type Row, type Suite } from '../suite';
import { generatePosts, ghostJsonFile, markdownFolder, wordPressFile } from '../transfer/exports';

const MOST_TIMES_PARSING = 5;
const MOST_MEGABYTES = 300;

/** Programs that do nothing but parse their input, with the library that Rubric uses for it. */
const PARSERS = {
  sax: `const parser = require('sax').parser(true);
    fs.createReadStream(process.argv[1], 'utf8').on('data', (text) => parser.write(text)).on('end', () => parser.close())`,
  'JSON.parse': `JSON.parse(fs.readFileSync(process.argv[1], 'utf8'))`,
  'js-yaml and markdown-it': `const [yaml, markdown] = [require('js-yaml'), require('markdown-it')({ html: true, linkify: true })];
    for (const name of fs.readdirSync(process.argv[1] + '/posts')) {
      const [, matter, text] = fs.readFileSync(process.argv[1] + '/posts/' + name, 'utf8').split('---\\n');
      yaml.load(matter), markdown.render(text);
    }`,
};

/** The most that one string can hold, and so JSON.parse can take. */
const LONGEST_STRING = 2 ** 29 - 24;

const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { maxBuffer: Infinity });

/** The time and peak memory of a whole command, which must have handled every post. */
async function timeRubric(server: TestServer, posts: number, ...args: string[]) {
  const { result, time, megabytes } = await measureCommand(server, ...args);
  if (result.posts !== posts) throw new Error(`Miscounted: ${JSON.stringify(result).slice(0, 500)}`);
  return { time, megabytes };
}

interface Input {
  name: string;
  make: () => string;
  parser: keyof typeof PARSERS;
  rounds: number;
}

async function* importing(
  server: TestServer,
  posts: number,
  { name, make, parser, rounds }: Input,
): AsyncGenerator<Row> {
  const source = make();
  const found = statSync(source);
  const canParse = parser !== 'JSON.parse' || found.size < LONGEST_STRING;
  const imports: number[] = [];
  const parses: number[] = [];
  const peaks: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await server.call('flushall');
    const { time, megabytes } = await timeRubric(server, posts, 'import', source);
    imports.push(time);
    peaks.push(megabytes);
    if (canParse) parses.push(await elapsedMs(() => node('--eval', PARSERS[parser], source)));
  }
  const title = `rubric import, ${name}, ${counted(posts, 'post')}${found.isFile() ? `, ${byteSize(found.size)}` : ''}`;
  yield {
    name: title,
    measured: milliseconds(median(imports)),
    baseline: canParse
      ? `only parsing, with ${parser}, ${milliseconds(median(parses))}`
      : 'too large for JSON.parse',
    ratio: median(parses) / median(imports),
    target: 1 / MOST_TIMES_PARSING,
  };
  yield withinLimit(`rubric import, ${name}: peak memory`, Math.max(...peaks), MOST_MEGABYTES, 'MB');
  rmSync(source, { recursive: true });
}

async function* exporting(server: TestServer, posts: number): AsyncGenerator<Row> {
  const folder = path.join(scratchFolder(), 'export');
  const out = await timeRubric(server, posts, 'export', folder);
  await server.call('flushall');
  let back = out;
  yield await slowestCommand(server, 'rubric import', async () => {
    back = await timeRubric(server, posts, 'import', folder);
  });
  yield {
    name: `rubric export, ${counted(posts, 'post')}`,
    measured: milliseconds(out.time),
    baseline: `importing it again ${milliseconds(back.time)}`,
    ratio: back.time / out.time,
  };
  yield withinLimit('rubric export: peak memory', out.megabytes, MOST_MEGABYTES, 'MB');
  rmSync(folder, { recursive: true });
}

async function inWindow(server: TestServer, file: string): Promise<Row> {
  await server.call('flushall');
  const window = await openWindow({ url: server.url });
  try {
    await window.goTo('Import and export');
    await window.chooseFiles(file);
    const choose = window.page.getByRole('button', { name: 'Choose files…' });
    await choose.waitFor();
    return await longestTask(window, 'Window: importing from WordPress', async () => {
      await choose.click();
      await window.page.getByText(/^Imported /).waitFor({ timeout: 600_000 });
    });
  } finally {
    await window.close();
  }
}

export const suite: Suite = async function* ({ scale, random }) {
  const posts = generatePosts(random, 10_000 * scale);
  const rounds = scale > 1 ? 1 : 3;
  const inputs: Input[] = [
    { name: 'WordPress classic', make: () => wordPressFile(posts, 'classic'), parser: 'sax', rounds },
    { name: 'WordPress blocks', make: () => wordPressFile(posts, 'block'), parser: 'sax', rounds },
    { name: 'Ghost', make: () => ghostJsonFile(posts), parser: 'JSON.parse', rounds },
    { name: 'Markdown', make: () => markdownFolder(posts), parser: 'js-yaml and markdown-it', rounds: 1 },
  ];
  const server = await startRedis();
  try {
    for (const input of inputs) yield* importing(server, posts.length, input);
    yield* exporting(server, posts.length);
    yield await inWindow(server, wordPressFile(posts, 'classic'));
  } finally {
    await server.stop();
  }
};
