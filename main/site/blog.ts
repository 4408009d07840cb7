import type { ServerResponse } from 'node:http';
import formBody from '@fastify/formbody';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { decodeOrKeep } from '../../common/link-address';
import { SITE_PAGES } from '../../common/reserved-paths';
import { canonicalPath } from '../../common/slug';
import type { Database } from '../redis/database';
import { pathOf } from '../traffic/request';
import { answer, FOR_GOOD, htmlAnswer, send, type Answer } from './answer';
import { createArticleAnswers } from './article-answers';
import { answerForm } from './forms';
import { watchSite } from './frame';
import { createFreshCache } from './fresh-cache';
import { describeFailure } from './http-errors';
import { createListRoutes } from './list-answers';
import { createMediaAnswers } from './media-answers';
import { startRequestCounter, type CountingOptions } from './request-counter';
import { messagePage, STYLE_SHEET, type SiteContext } from './theme/layout';

const MOST_LIST_BYTES = 64_000_000;
const PAGE_NAMES = Object.keys(SITE_PAGES) as (keyof typeof SITE_PAGES)[];
/** Where WordPress, Ghost and Hugo have their tags. An article at such an address comes first. */
const FORMER_TAG = /^\/(?:tag|category|categories)\/([^/]+)\/?$/;

/** Until a base URL is set, the site is where the visitor found it. */
function originOf({ protocol, host }: FastifyRequest): string {
  const isHost = /^[\w.:[\]-]{1,260}$/.test(host);
  return `${protocol === 'https' ? 'https' : 'http'}://${isHost ? host : 'localhost'}`;
}

const notFound = (site: SiteContext) =>
  htmlAnswer(messagePage(site, 'Not found', 'There is nothing at this address.'), 404);

/** A reader who waits for the server is not idle. With a listener for the timeout, Node drops nobody by itself. */
function dropIfAnswered(this: ServerResponse) {
  if (this.writableEnded) this.destroy();
}

/** Adds the blog, which answers every address that nothing else has. */
export async function addBlog(
  app: FastifyInstance,
  database: Database,
  options: CountingOptions,
  tally: { articles: number; uncounted: number },
): Promise<void> {
  const readState = watchSite(database, options.site);
  const articles = createArticleAnswers(database);
  const routes = createListRoutes(database);
  const lists = createFreshCache<Answer>(database, MOST_LIST_BYTES, ({ body }) => body.length);
  const media = createMediaAnswers(database);
  const styleSheet = answer('text/css; charset=utf-8', STYLE_SHEET.text, { cache: FOR_GOOD });
  const counter = database.settings.readOnly
    ? undefined
    : startRequestCounter(database, tally, ({ code, message }) =>
        app.log.warn({ code }, `Views are not being saved. ${message}`),
      );

  async function answerAt(site: SiteContext, epoch: number, url: string): Promise<Answer | undefined> {
    const path = pathOf(url);
    if (path === STYLE_SHEET.href) return styleSheet;
    const query = url.includes('?') ? url.slice(url.indexOf('?') + 1) : '';
    function listAt(name: keyof typeof routes, pattern: RegExp) {
      const match = pattern.exec(path);
      if (!match) return undefined;
      // Only a search has many parameters. Elsewhere a campaign's, or made-up ones, must not get past the cache.
      const used = name === 'search' ? query : (/(?<=^|&)page=\d+/.exec(query)?.[0] ?? '');
      return lists.get(`${site.origin}${path}?${used}`, epoch, () =>
        routes[name](site, decodeOrKeep(match[1] ?? ''), new URLSearchParams(used)),
      );
    }
    const page = PAGE_NAMES.find((name) => SITE_PAGES[name].test(path));
    const articleAt = (address: string) => articles.get(site, epoch, canonicalPath(address));
    // An address such as /?p=12 may come with a campaign's parameters.
    const own =
      query &&
      query
        .split('&')
        .filter((parameter) => !/^(utm_\w+|fbclid|gclid)=/.test(parameter))
        .join('&');
    return (
      (own && path === '/' ? await articleAt(`/?${own}`) : undefined) ??
      (await (page ? listAt(page, SITE_PAGES[page]) : media.get(site.frame, epoch, path))) ??
      (own ? await articleAt(`${path}?${own}`) : undefined) ??
      (await articleAt(path)) ??
      listAt('formerTag', FORMER_TAG)
    );
  }

  async function respond(
    site: SiteContext,
    epoch: number,
    request: FastifyRequest,
    client: string,
  ): Promise<Answer> {
    const found = await answerAt(site, epoch, request.url);
    if (request.method !== 'POST') return found ?? notFound(site);
    // The form of a page that was opened before its slug changed goes on to the new address.
    if (found?.status === 301) return { ...found, status: 308 };
    if (!found?.article) return notFound(site);
    const answer = await answerForm(database, site, request, client, found.article);
    if (answer.status === 303) articles.expire(site, found.article.href);
    return answer;
  }

  async function handler(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    if (request.url.startsWith('/api/')) {
      reply.callNotFound();
      return;
    }
    // A client that has left has no address any more, and needs no answer.
    if (request.socket.destroyed) return void reply.hijack();
    reply.raw.on('timeout', dropIfAnswered);
    const client = request.ip;
    const { frame, epoch } = await readState();
    const site = { frame, origin: frame.baseUrl || originOf(request), picturesOf: media.picturesOf };
    const answer = await respond(site, epoch, request, client).catch((thrown: unknown) => {
      const { status, message } = describeFailure(thrown as FastifyError, request);
      return htmlAnswer(messagePage(site, 'That did not work', message), status);
    });
    const status = send(request, reply, answer);
    if (answer.article) tally.articles++;
    counter?.count(frame.trafficSite, request, client, status, answer.article);
  }

  await app.register(async (blog) => {
    await blog.register(formBody);
    blog.route({ method: ['GET', 'HEAD', 'POST'], url: '/*', handler });
  });
  if (counter) app.addHook('onClose', () => counter.close());
}
