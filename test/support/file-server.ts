import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

type Served = string | Buffer | ((response: ServerResponse) => unknown);

/** An old site on a free loopback port, for the length of a test. `files` may be changed while it runs. */
export async function serveFiles(files: Partial<Record<string, Served>>) {
  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    const served = files[url];
    if (typeof served === 'function') served(response);
    else response.writeHead(served === undefined ? 404 : 200).end(served);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, requests };
}
