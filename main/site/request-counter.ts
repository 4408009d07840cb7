import type { FastifyRequest } from 'fastify';
import { nowInSeconds } from '../../common/days';
import type { RubricError } from '../../common/errors';
import { startViewCounter } from '../articles/engagement/views';
import { toRubricError } from '../failures';
import type { Database } from '../redis/database';
import { noteCountedAs } from '../site-settings';
import { startRecorder, type Recorder } from '../traffic/recorder';
import { kindOfRequest, pathOf, type Request } from '../traffic/request';
import { visitOf } from '../visitors/visitor';
import type { Answer } from './answer';

export interface CountingOptions {
  /** The name under which requests are counted as traffic, instead of the site's setting. */
  site?: string;
  /** The proxy's access log is counted under the same name, so what came through a proxy is left to that log. */
  proxyIsLogged?: boolean;
}

const RETRY_MS = 1000;

/** Counts the blog's requests as traffic, and those that are views of an article in its index too. */
export function startRequestCounter(
  database: Database,
  { proxyIsLogged }: CountingOptions,
  tally: { uncounted: number },
  onError: (error: RubricError) => void,
) {
  const views = startViewCounter(database, { onError });
  const recorders = new Map<string, Promise<Recorder | undefined>>();
  let failing = false;

  /** Started by the first request, because the name is a setting that can change. */
  async function open(name: string): Promise<Recorder | undefined> {
    try {
      await noteCountedAs(database, name);
      const recorder = await startRecorder(database, name, { onError });
      failing = false;
      return recorder;
    } catch (thrown) {
      if (!failing) onError(toRubricError(thrown));
      failing = true;
      setTimeout(() => recorders.delete(name), RETRY_MS).unref();
      return undefined;
    }
  }

  function record(name: string, request: Request) {
    const opening = recorders.get(name) ?? open(name);
    recorders.set(name, opening);
    void opening.then((recorder) => {
      const dropped = recorder?.dropped();
      recorder?.record(request);
      if (!recorder || recorder.dropped() !== dropped) tally.uncounted++;
    });
  }

  return {
    /** `client` is taken when the request arrives, because a socket that has closed no longer knows it. */
    count(
      name: string,
      { method, headers, url, host }: FastifyRequest,
      client: string,
      status: number,
      article: Answer['article'],
    ) {
      const target = article?.href ?? url;
      const request = { ...visitOf(method, client, headers), time: nowInSeconds(), target, status, host };
      if (article && kindOfRequest(request, pathOf(target)) === 'view' && !views.count(article.id))
        tally.uncounted++;
      if (!(proxyIsLogged && headers['x-forwarded-for'])) record(name, request);
    },
    async close() {
      const closeRecorder = async (opening: Promise<Recorder | undefined>) => {
        const recorder = await opening;
        await recorder?.close();
        // A closing database closes its recorders first, and requests may have ended since.
        if (recorder?.backlog()) await recorder.flush();
      };
      await Promise.all([views.close(), ...[...recorders.values()].map(closeRecorder)]);
    },
  };
}
