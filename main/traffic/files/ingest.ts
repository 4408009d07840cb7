import { setMaxListeners } from 'node:events';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { dayIn } from '../../../common/time-zones';
import { counted } from '../../../common/counted';
import type { Period } from '../../../common/days';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import type { Task } from '../../task';
import { compileLogFormat } from '../formats/log-format';
import { expectReadable, readSite, registerSite, saveSite } from '../sites';
import { createTally } from '../tally';
import { followLog } from './follow';
import type { Import, Overlap } from './import';
import { readLog, screenLog, STANDARD_INPUT, tidyUp, type LogSource } from './read-log';
import { addSummary, emptySummary, type Summary } from './summary';

export interface IngestInput {
  /** Paths, or `-` for standard input. */
  files: string[];
  site: string;
  /** An nginx `log_format`, instead of the site's own. */
  logFormat?: string;
  /** Go on counting what is added to the files, until the task is cancelled. */
  follow?: boolean;
  overlap?: Overlap;
  /** Becomes the site's, once the files have proved to be logs. */
  timeZone?: string;
}

export interface IngestResult extends Omit<Summary, 'earliest' | 'latest'> {
  lines: number;
  /** The site's days that the logs cover. */
  period?: Period;
}

async function describeSource(file: string): Promise<LogSource & { size: number }> {
  if (file === STANDARD_INPUT) return { path: file, name: 'Standard input', isFile: false, size: 0 };
  const found = await stat(file);
  if (found.isDirectory())
    throw new RubricError('bad-input', `${file} is a folder. Name the log files in it.`);
  return { path: file, name: path.basename(file), isFile: found.isFile(), size: found.size };
}

async function followAll(run: Import, sources: LogSource[], since: number, task: Task, accepted: number) {
  const failed = new AbortController();
  const signal = AbortSignal.any([task.signal, failed.signal]);
  setMaxListeners(0, signal);
  const onPoll = (trouble?: string) =>
    task.report({
      message: trouble ?? `Following: ${counted(accepted + run.summary.accepted, 'request')} recorded`,
    });
  await Promise.all(
    sources.map((source) =>
      followLog(run, source, { signal, since, onPoll }).catch((error: unknown) => failed.abort(error)),
    ),
  );
  failed.signal.throwIfAborted();
}

/** Counts every request in the logs that was not counted before. */
export async function ingestLogs(database: Database, input: IngestInput, task: Task): Promise<IngestResult> {
  const { signal } = task;
  const started = Date.now();
  let site = await readSite(database, input.site);
  expectReadable(site);
  const logFormat = input.logFormat || site.logFormat;
  if (logFormat) compileLogFormat(logFormat);

  // One wrong file among several stops the import before anything is written.
  const sources = await Promise.all([...new Set(input.files)].map(describeSource));
  for (const source of sources) if (source.isFile) await screenLog(logFormat, source, signal);
  if (input.timeZone) site = await saveSite(database, { name: site.name, timeZone: input.timeZone });

  const summary = emptySummary();
  const tally = createTally(database.keys, site);
  const run: Import = {
    database,
    site,
    logFormat,
    tally,
    overlap: input.overlap,
    summary,
    writtenDays: new Set(),
  };
  const followed = sources.filter(({ isFile, name }) => input.follow && isFile && !name.endsWith('.gz'));

  const total = sources.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  try {
    for (const source of sources) {
      const onProgress = (bytes: number) =>
        task.report({
          message: `${source.name}: ${counted(summary.accepted, 'request')} recorded`,
          fraction: source.isFile ? Math.min(1, (done + bytes) / total) : undefined,
        });
      await readLog(run, source, { signal, growing: followed.includes(source), onProgress });
      done += source.size;
    }
  } catch (error) {
    // Cancelling is how following ends, also when it has not caught up yet.
    if (!(input.follow && signal.aborted)) throw error;
  }
  await registerSite(database, site.name);
  await tidyUp(run);
  if (!signal.aborted && followed.length > 0) {
    // Following reads each file from its start again, and must not report its lines a second time.
    const later = emptySummary();
    await followAll({ ...run, summary: later }, followed, started, task, summary.accepted);
    const rejected = Math.max(0, later.rejected - summary.rejected);
    addSummary(summary, { ...later, known: 0, rejected, problems: later.problems.slice(summary.rejected) });
  }

  const { earliest, latest, ...counts } = summary;
  return {
    lines: counts.accepted + counts.rejected + counts.known,
    ...counts,
    period:
      earliest <= latest
        ? { from: dayIn(site.timeZone, earliest), to: dayIn(site.timeZone, latest) }
        : undefined,
  };
}
