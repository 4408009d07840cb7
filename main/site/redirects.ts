import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { startClickRecorder } from '../links/clicks';
import { codeInPath } from '../links/code';
import { hasExpired } from '../links/link';
import type { Database } from '../redis/database';
import { visitOf } from '../visitors/visitor';
import type { LinkCache, Target } from './link-cache';

/** A link's author cannot always know the names under which the server is reached. */
function leadsToItself(location: string, code: string, request: FastifyRequest): boolean {
  if (!location.includes(request.host)) return false;
  const { host, pathname } = new URL(location);
  return host === request.host && codeInPath(pathname) === code;
}

/**
 * Answers `/<code>`. It is a hook and not a route, so a request that names no link goes on to whatever routes the
 * server has, such as a page at the same depth.
 */
export function addRedirects(
  app: FastifyInstance,
  database: Database,
  cache: LinkCache,
  tally: { redirected: number; uncounted: number },
): void {
  const recorder = startClickRecorder(database, {
    onError: ({ code, message }) => app.log.warn({ code }, `Clicks are not being saved. ${message}`),
  });

  function answer(
    { link, location }: Target,
    request: FastifyRequest,
    reply: FastifyReply,
    next: () => void,
  ): void {
    // A client that left while its link was being read has no address any more, and needs no answer.
    if (request.socket.destroyed) return void reply.hijack();
    if (location === undefined || hasExpired(link) || leadsToItself(location, link.code, request)) {
      // The blog answers with a page of the site.
      void reply.code(410);
      return next();
    }
    tally.redirected++;
    const visit = visitOf(request.method, request.ip, request.headers);
    const counted = recorder.record(link, Object.assign(visit, { target: request.url }));
    if (!counted && tally.uncounted++ === 0)
      app.log.error('The buffer of clicks is full. Further clicks are lost.');
    reply
      .hijack()
      .raw.writeHead(302, ['Location', location, 'Cache-Control', 'no-store', 'Content-Length', '0'])
      .end();
  }

  app.addHook('onRequest', (request, reply, next) => {
    const code = request.method === 'GET' || request.method === 'HEAD' ? codeInPath(request.url) : undefined;
    if (code === undefined) return next();
    const respond = (target: Target | null | undefined) =>
      target ? answer(target, request, reply, next) : next();
    const found = cache.get(code);
    if (found instanceof Promise) found.then(respond).catch(next);
    else respond(found);
  });
  // Fastify runs this after the last request has been answered.
  app.addHook('onClose', () => Promise.all([recorder.close(), cache.close()]));
}
