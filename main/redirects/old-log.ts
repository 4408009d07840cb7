import { createReadStream } from 'node:fs';
import path from 'node:path';
import { addAbortSignal } from 'node:stream';
import { counted } from '../../common/counted';
import { RubricError } from '../../common/errors';
import { splitQuery } from '../../common/url-query';
import type { Task } from '../task';
import { createLineReader, textOf, unpacked, type LogLine } from '../traffic/files/lines';
import { STANDARD_INPUT } from '../traffic/files/read-log';
import { createScreening } from '../traffic/files/screening';

const MOST_ADDRESSES = 200_000;

/** The address of a request that worked, and that came from a person or from a subscriber's feed reader. */
function visitedAddress(line: LogLine): string | undefined {
  if (typeof line.parsed === 'string') return undefined;
  const { status, kind, target } = line.parsed;
  const place = target.path;
  if (status < 200 || status >= 400 || kind === 'other') return undefined;
  if (kind === 'bot' && !/\b(feed|rss|atom|index\.xml)\b/.test(place)) return undefined;
  // Only sites without pretty addresses name their pages in the query, which a parsed line no longer has.
  if (!/^\/$|\.(php|aspx?)$/.test(place)) return place;
  const words = textOf(line).split(/[\s"]/);
  const { own } = splitQuery(words.find((word) => word.startsWith(`${place}?`)) ?? '');
  return own ? `${place}?${own}` : place;
}

/** How often each address of the old site was visited. Nothing is counted as traffic. */
export async function readVisitedAddresses(files: string[], logFormat: string, task: Task) {
  const visits = new Map<string, number>();
  let lineCount = 0;

  function add(lines: LogLine[]) {
    for (const line of lines) {
      const address = visitedAddress(line);
      if (!address?.startsWith('/')) continue;
      const count = visits.get(address) ?? 0;
      // A copy, because a piece of a string keeps all of it alive.
      visits.set(count === 0 ? structuredClone(address) : address, count + 1);
    }
    if (visits.size > MOST_ADDRESSES)
      throw new RubricError(
        'bad-input',
        `The logs have more than ${MOST_ADDRESSES.toLocaleString()} different addresses. Give fewer days.`,
      );
    lineCount += lines.length;
    task.report({ message: `${counted(lineCount, 'line')} read` });
  }

  for (const file of files) {
    const name = file === STANDARD_INPUT ? 'Standard input' : path.basename(file);
    const stream = addAbortSignal(
      task.signal,
      file === STANDARD_INPUT ? process.stdin : createReadStream(file),
    );
    const screening = createScreening(name);
    const reader = createLineReader(logFormat);
    for await (const chunk of unpacked(name, stream)) {
      const lines = reader.push(chunk);
      screening.add(lines, reader.isOverlong());
      add(lines);
    }
    const last = reader.end();
    screening.add(last);
    screening.end();
    add(last);
  }
  return visits;
}
