// The folder 0.1.0/ was written by that release, and is never edited:
//   database.jsonl   its keys, as the plain commands that make them, so that every supported server can load them
//   backup.jsonl.gz  `rubric backup` of that database
//   export/          `rubric export` of that database
//   data/            a data folder for the local server, with three unsent drafts, an unsent image and saved settings
//   wordpress.xml    what was imported into the database; access.log is what was counted as the site `shop`
//   answers.json     what the release's commands answered about the database
// Comments' ids, and link figures that are kept only for a time, are left out of the answers.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { rubricJson } from '../support/cli';
import { scratchFolder } from '../support/scratch';

export const released = (name) => path.join(import.meta.dirname, '0.1.0', name);

const ANSWERS = JSON.parse(readFileSync(released('answers.json'), 'utf8'));

export async function loadReleasedDatabase({ redis }) {
  for (const line of readFileSync(released('database.jsonl'), 'utf8').trim().split('\n')) {
    const [command, ...args] = JSON.parse(line);
    await redis.call(command, ...args.map((arg) => (arg.base64 ? Buffer.from(arg.base64, 'base64') : arg)));
  }
}

export function copyReleasedDataFolder() {
  const folder = scratchFolder();
  cpSync(released('data'), folder, { recursive: true });
  return folder;
}

/** Runs the commands that match, and expects each field that the release answered with. */
export async function expectReleasedAnswers(url, commands = /./, options = []) {
  for (const [line, expected] of Object.entries(ANSWERS).filter(([line]) => commands.test(line))) {
    const answer = await rubricJson([...line.split(' '), ...options], { url });
    if (line.startsWith('comments')) answer.items.sort((left, right) => left.text.localeCompare(right.text));
    expect(answer, line).toMatchObject(expected);
  }
}
