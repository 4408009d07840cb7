import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyRequest } from 'fastify';
import { nowInSeconds } from '../../common/days';
import type { RubricError } from '../../common/errors';
import { startViewCounter } from '../articles/engagement/views';
import { toRubricError } from '../failures';
import type { Database } from '../redis/database';
import { repeat } from '../repeat';
import { noteCountedAs } from '../site-settings';
import { startRecorder, type Recorder } from '../traffic/recorder';
import { createRequestJudge, pathOf, describeRequest, type DescribedRequest } from '../traffic/request';
import { visitOf } from '../visitors/visitor';
import type { Answer } from './answer';

export interface CountingOptions {
  /** The name under which requests are counted as traffic, instead of the site's setting. */
  site?: string;
}

const RETRY_MS = 250;
/** So many requests wait for a Redis that is away when the first of them comes. */
const MOST_WAITING = 100_000;

const PROXY_HEADERS = ['x-forwarded-for', 'x-real-ip', 'x-forwarded-proto', 'forwarded'];

/** A bare `proxy_pass` adds no header, but nginx then asks in HTTP/1.0, which no browser does. */
const cameThroughProxy = ({ headers, raw }: FastifyRequest) =>
  raw.httpVersion === '1.0' || PROXY_HEADERS.some((name) => name in headers);

/** Counts the blog's requests as traffic, and those that are views of an article in its index too. */
export function startRequestCounter(
  database: Database,
  tally: { uncounted: number },
  onError: (error: RubricError) => void,
) {
  const views = startViewCounter(database, { onError });
  const recorders = new Map<string, Promise<Recorder | undefined>>();
  const judge = createRequestJudge();
  let waiting = 0;
  let isClosing = false;
  let nameToNote: string | undefined;

  /** A Redis that is full refuses this for a time, and counting must not wait for it. */
  async function noteName() {
    if (nameToNote !== undefined) await noteCountedAs(database, nameToNote);
    nameToNote = undefined;
  }
  const noting = repeat(noteName, () => 4 * RETRY_MS);

  /** Started by the first request, because the name is a setting that can change. */
  async function open(name: string): Promise<Recorder | undefined> {
    nameToNote = name;
    await noting.wake();
    for (let attempt = 0; ; attempt++) {
      try {
        return await startRecorder(database, name, { onError });
      } catch (thrown) {
        if (attempt === 0) onError(toRubricError(thrown));
        if (isClosing) return undefined;
        await sleep(RETRY_MS);
      }
    }
  }

  function record(name: string, request: DescribedRequest, isProxied: boolean) {
    if (waiting >= MOST_WAITING) {
      tally.uncounted++;
      return;
    }
    const opening = recorders.get(name) ?? open(name);
    recorders.set(name, opening);
    waiting++;
    void opening.then((recorder) => {
      waiting--;
      if (!recorder?.record(request, { isProxied })) tally.uncounted++;
    });
  }

  return {
    /** `client` is taken when the request arrives, because a socket that has closed no longer knows it. */
    count(name: string, asked: FastifyRequest, client: string, status: number, article: Answer['article']) {
      const { method, headers, url, host } = asked;
      // An article counts under its own address, with the campaign's parameters that it was asked for with.
      const target = article ? pathOf(article.href) + url.replace(/^[^?]*/, '') : url;
      const visit = visitOf(method, client, headers);
      const request = describeRequest({ ...visit, time: nowInSeconds(), target, status, host });
      const kind = judge(request);
      if (article && kind === 'view' && !views.count(article.id)) tally.uncounted++;
      record(name, request, cameThroughProxy(asked));
    },
    async close() {
      isClosing = true;
      const closeRecorder = async (opening: Promise<Recorder | undefined>) => {
        const recorder = await opening;
        await recorder?.close();
        // A closing database closes its recorders first, and requests may have ended since.
        if (recorder?.backlog()) await recorder.flush();
      };
      await Promise.all([noting.stop(), views.close(), ...[...recorders.values()].map(closeRecorder)]);
    },
  };
}
