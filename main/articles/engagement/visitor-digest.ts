import { createHmac, randomBytes } from 'node:crypto';
import { isIPv6 } from 'node:net';
import type { Database } from '../../redis/database';
import { normalizeAddress } from '../../visitors/address';

/** An IPv6 household has 2⁶⁴ addresses and changes between them by itself, so its network stands for it. */
function householdOf(address: string): string {
  if (!isIPv6(address)) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  return [...head, ...zeros, ...tail].slice(0, 4).join(':');
}

/** Names a visitor without their address. Digests for different purposes cannot be matched with each other. */
export async function visitorDigests({ redis, keys }: Database, client: string) {
  const fresh = randomBytes(32).toString('hex');
  const [, secret] = await Promise.all([
    redis.set(keys.siteSecret(), fresh, 'NX'),
    redis.get(keys.siteSecret()),
  ]);
  const visitor = householdOf(normalizeAddress(client));
  return (...purpose: string[]) =>
    createHmac('sha256', secret ?? fresh)
      .update(JSON.stringify([visitor, ...purpose]))
      .digest('hex')
      .slice(0, 16);
}
