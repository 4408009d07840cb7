import { expect, onTestFinished, vi } from 'vitest';
import type { Database } from '../../main/redis/database';
import { startServer, type ServerOptions } from '../../main/site/server';
import { BROWSER, visit } from './site';

/** A server that believes the tests about who is visiting. It stops with its database. */
export async function serveBlog(database: Database, options: Partial<ServerOptions> = {}) {
  const server = await startServer(database, {
    host: '127.0.0.1',
    port: 0,
    trustProxy: ['127.0.0.1'],
    ...options,
  });
  const get = (path: string, how?: Parameters<typeof visit>[1]) => visit(server.url + path, how);
  return {
    ...server,
    get,
    text: async (path: string) => (await get(path)).body,
    /** The titles that a list shows. */
    titles: async (path: string) =>
      [...(await get(path)).body.matchAll(/<h2 dir="auto"><a [^>]+>(.*?)<\/a>/g)].map(([, title]) => title),
    post: (path: string, form: Record<string, string>, from = '192.0.2.1', headers = {}) =>
      fetch(server.url + path, {
        method: 'POST',
        redirect: 'manual',
        body: new URLSearchParams(form),
        headers: { 'user-agent': BROWSER, 'x-forwarded-for': from, ...headers },
      }),
  };
}

/** Pages are kept for a moment, so a change is waited for. */
export const soon: typeof expect.poll = (read) => expect.poll(read, { timeout: 10_000 });

/** Makes what a server in this process has kept older, without waiting. */
export function skipAhead(ms: number) {
  const now = Object.getPrototypeOf(performance).now.bind(performance);
  const offset = performance.now() - now() + ms;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + offset);
  onTestFinished(() => clock.mockRestore());
}
