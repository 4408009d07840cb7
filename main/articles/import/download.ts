import { RubricError } from '../../../common/errors';
import { MEDIA_LIMITS } from '../../../common/media';
import { refuse } from './item-faults';

/** Gives nothing for an address on a host that the user has not confirmed, and throws the reason for a failure. */
export type Download = (address: string) => Promise<Buffer | undefined>;

const LONGEST_SECONDS = 120;
const MOST_REDIRECTS = 5;
/** After this many failures in a row a host is taken to be down, so that its other files do not each wait for it. */
const MOST_FAILURES = 8;

function originOf(host: string): URL {
  const url = URL.parse(host.includes('://') ? host.trim() : `https://${host.trim()}`);
  if (url && /^https?:$/.test(url.protocol) && !url.username) return url;
  throw new RubricError('bad-input', `“${host}” is not a host. Give one such as blog.example.com.`);
}

async function readBody({ body, headers, status }: Response): Promise<Buffer> {
  if (status !== 200 || !body) refuse(`Its host answered with status ${status}.`);
  if (headers.get('content-type')?.startsWith('text/html')) refuse('Its host sent a web page in its place.');
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (Math.max(size, Number(headers.get('content-length'))) > MEDIA_LIMITS.bytes)
      refuse(`It is larger than ${MEDIA_LIMITS.bytes / 1e6} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Downloads from these hosts and from no other. An address without a host is looked for on the first. */
export function downloadFrom(hosts: string[], signal: AbortSignal, seconds = LONGEST_SECONDS): Download {
  const origins = hosts.map(originOf);
  const failures = new Map<string, number>();
  const isConfirmed = ({ host, protocol }: URL) =>
    /^https?:$/.test(protocol) && origins.some((origin) => origin.host === host);

  async function get(first: URL, stop: AbortSignal): Promise<Buffer> {
    let url = first;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const response = await fetch(url, {
        signal: stop,
        redirect: 'manual',
        headers: { 'user-agent': 'Rubric' },
      });
      failures.delete(first.host);
      const location = response.headers.get('location');
      if (!location || response.ok) return readBody(response);
      url = URL.parse(location, url.href) ?? refuse('Its host redirects to something that is no address.');
      if (!isConfirmed(url))
        refuse(`It has moved to ${url.host || url.protocol}, which you have not confirmed.`);
    }
    return refuse(`Its host redirects more than ${MOST_REDIRECTS} times.`);
  }

  return async (address) => {
    const url = URL.parse(address, origins[0]?.href);
    if (!url || !isConfirmed(url)) return undefined;
    const silent = `${url.host} could not be reached, or took more than ${seconds} seconds. Import again to retry.`;
    if ((failures.get(url.host) ?? 0) >= MOST_FAILURES) refuse(silent);
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), seconds * 1000);
    try {
      return await get(url, AbortSignal.any([signal, stop.signal]));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof RubricError) throw error;
      failures.set(url.host, (failures.get(url.host) ?? 0) + 1);
      return refuse(silent);
    } finally {
      clearTimeout(timer);
      // This closes the answers whose bodies were not read.
      stop.abort();
    }
  };
}
