import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { nameOf, type Place } from './address';
import { explainNetworkFailure } from './diagnosis';

/** What each step of connecting may take: the name and the socket, SSH, TLS, and Redis's first answer. */
export const STEP_MS = 5000;

/** Opens a socket that is ready for Redis's protocol, or says which step failed. */
export type Dial = (place: Place, signal: AbortSignal) => Promise<Socket>;

/** The way to every server of one address: its sentinels and shards too. */
export interface Route {
  dial: Dial;
  close: () => void;
}

/** Waits for one step. If it fails, takes too long or is no longer wanted, the socket is destroyed. */
export async function awaitStep(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  const timeout = () => socket.destroy(Object.assign(new Error('No answer'), { code: 'ETIMEDOUT' }));
  const timer = setTimeout(timeout, STEP_MS);
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export const dialDirectly = (place: Place, signal: AbortSignal, what = 'Redis') =>
  awaitStep(connect({ ...place, noDelay: true }), 'connect', signal).catch((error: unknown) => {
    throw explainNetworkFailure(error as Error, `${what} at ${nameOf(place)}`);
  });
