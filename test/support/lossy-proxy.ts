import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export interface LossyProxy {
  url: string;
  /** Bytes that have passed, in both directions. */
  transferred: () => number;
  /**
   * Lets `after` more packets of requests pass, then cuts the connection: at the next request, or at its reply.
   * With `holding`, only packets that hold all these texts count.
   */
  cut: (after: number, losing: 'request' | 'reply', holding?: string[]) => void;
  /** How many planned cuts have happened. */
  cuts: () => number;
  /** Calls off a cut that has not happened yet. */
  mend: () => void;
  /** While down, every connection is cut at once. */
  setDown: (down: boolean) => void;
  /** From now on no reply arrives, and neither side is told. */
  silence: () => void;
  close: () => Promise<void>;
}

/** Stands between a client and a Redis on a loopback port, as a bad network does. */
export async function startLossyProxy(port: number, ownPort = 0): Promise<LossyProxy> {
  const clients = new Set<Socket>();
  let planned: { after: number; losing: 'request' | 'reply'; holding: string[] } | undefined;
  let transferred = 0;
  let cuts = 0;
  let down = false;
  let silent = false;

  const proxy = createServer({ noDelay: true }, (client) => {
    if (down) return void client.destroy();
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    let losingReply = false;
    clients.add(client);
    client.on('data', (data) => {
      const fault =
        planned?.holding.every((text) => data.includes(text)) && planned.after-- === 0
          ? planned.losing
          : undefined;
      if (fault) [planned, cuts] = [undefined, cuts + 1];
      if (fault === 'request') return void client.destroy();
      losingReply ||= fault === 'reply';
      transferred += data.length;
      server.write(data);
    });
    server.on('data', (data) => {
      transferred += data.length;
      if (losingReply) client.destroy();
      else if (!silent) client.write(data);
    });
    client.on('error', () => undefined).on('close', () => clients.delete(client) && server.destroy());
    server.on('error', () => undefined).on('close', () => client.destroy());
  }).listen(ownPort, '127.0.0.1');
  await once(proxy, 'listening');

  function setDown(isDown: boolean) {
    down = isDown;
    if (down) for (const client of clients) client.destroy();
  }
  return {
    url: `redis://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    transferred: () => transferred,
    cut: (after, losing, holding = []) => (planned = { after, losing, holding }),
    cuts: () => cuts,
    mend: () => (planned = undefined),
    setDown,
    silence: () => (silent = true),
    async close() {
      setDown(true);
      await once(proxy.close(), 'close');
    },
  };
}
