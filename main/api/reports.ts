import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { RubricError, type ErrorCode } from '../../common/errors';
import type { Session } from '../redis/session';
import type { ConnectionSettings } from '../redis/settings';
import type { Answers } from './report-worker';

type Answer<Name extends keyof Answers> = {
  [Each in keyof Answers]: Awaited<ReturnType<Answers[Each]>>;
}[Name];

export interface ReportRequest {
  id: number;
  /** Missing while Redis is away. */
  settings?: ConnectionSettings;
  name: keyof Answers;
  query: unknown;
}

export interface ReportReply {
  id: number;
  result?: unknown;
  error?: { code: ErrorCode; message: string };
}

/**
 * The reports of one connection. They are made in a worker, which starts with the first, and come from its cache in
 * `folder` while Redis is away.
 */
export function createReports(session: Session, folder: string) {
  const waiting = new Map<number, (reply: Omit<ReportReply, 'id'>) => void>();
  let worker: Worker | undefined;
  let lastId = 0;

  function start(): Worker {
    const started = new Worker(new URL(/* @vite-ignore */ './report-worker.js', import.meta.url), {
      workerData: folder,
    });
    started.on('message', (reply: ReportReply) => waiting.get(reply.id)?.(reply));
    started.on('error', (error: Error) => console.error(error.stack));
    return started.once('exit', () => {
      worker = undefined;
      for (const settle of waiting.values())
        settle({ error: { code: 'cancelled', message: 'The report was stopped.' } });
    });
  }

  async function ask<Name extends keyof Answers>(
    name: Name,
    query: Parameters<Answers[Name]>[1],
  ): Promise<Answer<Name>> {
    const id = ++lastId;
    const settings = session.state().status === 'online' ? session.database().settings : undefined;
    (worker ??= start()).postMessage({ id, settings, name, query } satisfies ReportRequest);
    const { result, error } = await new Promise<Omit<ReportReply, 'id'>>((resolve) =>
      waiting.set(id, resolve),
    );
    waiting.delete(id);
    if (error) throw new RubricError(error.code, error.message);
    return result as Answer<Name>;
  }

  return {
    ask,
    async close(): Promise<void> {
      worker?.postMessage('close');
      if (worker) await once(worker, 'exit');
    },
  };
}

export type Reports = ReturnType<typeof createReports>;
