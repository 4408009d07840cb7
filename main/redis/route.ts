import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { nameOf, type Address, type Place } from './address';
import { explainNetworkFailure } from './diagnosis';
import type { ConnectionSettings } from './settings';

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

/** SSH and TLS are loaded only where they are used, so that a simple command starts fast. */
export async function openRoute(address: Address, settings: ConnectionSettings): Promise<Route> {
  const secure = address.tls && (await (await import('./tls')).loadTls(address, settings));
  const route: Route = settings.ssh
    ? await (await import('./ssh/tunnel')).openTunnel(settings.ssh, settings)
    : { dial: dialDirectly, close: () => undefined };
  if (!secure) return route;
  return { ...route, dial: async (place, signal) => secure(await route.dial(place, signal), place, signal) };
}
