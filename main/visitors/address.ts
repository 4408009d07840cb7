import { isIPv6, SocketAddress } from 'node:net';
import { remembered } from './remembered';

const normalizeWithColons = remembered(1_000_000, (client) => {
  const bare = client.replace(/^\[(.*)\](?::\d+)?$|^([^:]*):\d+$/, '$1$2');
  const [address = ''] = bare.split('%');
  if (!isIPv6(address)) return bare.toLowerCase();
  return new SocketAddress({ address, family: 'ipv6' }).address.replace(/^::ffff:(?=\d+\.)/, '');
});

/**
 * One spelling for each client: no port, brackets or zone, IPv6 in its shortest form, and IPv4 as itself even when
 * it came through an IPv6 socket. A host name only loses its port and its capitals.
 */
export const normalizeAddress = (client: string): string =>
  client.includes(':') ? normalizeWithColons(client) : client.toLowerCase();
