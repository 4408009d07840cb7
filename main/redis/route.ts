import type { Address } from './address';
import { dialDirectly, type Route } from './dial';
import type { ConnectionSettings } from './settings';

/** SSH and TLS are loaded only where they are used, so that a simple command starts fast. */
export async function openRoute(address: Address, settings: ConnectionSettings): Promise<Route> {
  const secure = address.tls && (await (await import('./tls')).loadTls(address, settings));
  const route: Route = settings.ssh
    ? await (await import('./ssh/tunnel')).openTunnel(settings.ssh, settings)
    : { dial: dialDirectly, close: () => undefined };
  if (!secure) return route;
  return { ...route, dial: async (place, signal) => secure(await route.dial(place, signal), place, signal) };
}
