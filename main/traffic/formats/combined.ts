import { requestFrom, unescaped, type Parsed } from './fields';

/** The index of the quote that ends a field, or -1. Apache escapes a quote inside one with a backslash. */
function closingQuote(line: string, start: number): number {
  for (let at = line.indexOf('"', start); at >= 0; at = line.indexOf('"', at + 1)) {
    let slashes = 0;
    while (line[at - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return at;
  }
  return -1;
}

const VIRTUAL_HOST = /^[\w.-]+:\d+$|^[\w-]+(?:\.[\w-]+)*\.[a-z]+$/i;

/** Reads `[host] client ident user` from its end, so that any prefix may come before. */
function origin(head: string): { client?: string; host?: string } {
  const words = head.split(' ');
  // A user's name may hold spaces; the ident before it is a dash nearly everywhere.
  const ident = words.lastIndexOf('-', -2);
  let client = (ident > 0 && words[ident - 1] !== '-' ? ident : words.length - 2) - 1;
  while (words[client - 1]?.endsWith(',')) client--;
  const host = words[client - 1] ?? '';
  return { client: words[client], host: VIRTUAL_HOST.test(host) ? host : undefined };
}

/** Common, combined and virtual-host combined, with anything before and after. `undefined` for another layout. */
export function parseCombined(line: string): Parsed | undefined {
  const timeEnd = line.indexOf('] "');
  if (timeEnd < 0) return undefined;
  // Nearly every line is a client, two dashes and a time of 26 characters. Searching backwards is slow.
  const space = line.indexOf(' ');
  const usual = space === timeEnd - 32 && line[space + 5] === '[';
  const timeStart = usual ? space + 4 : line.lastIndexOf(' [', timeEnd);
  if (timeStart < 0) return undefined;

  const requestEnd = closingQuote(line, timeEnd + 3);
  const statusEnd = requestEnd < 0 ? -1 : line.indexOf(' ', requestEnd + 2);
  if (statusEnd < 0) return 'The line is cut off.';

  const sizeEnd = line.indexOf(' ', statusEnd + 1);
  const hasReferrer = sizeEnd > 0 && line[sizeEnd + 1] === '"';
  const referrerEnd = hasReferrer ? closingQuote(line, sizeEnd + 2) : 0;
  const hasAgent = referrerEnd > 0 && line[referrerEnd + 2] === '"';
  const agentEnd = hasAgent ? closingQuote(line, referrerEnd + 3) : 0;

  const { client, host } = usual
    ? { client: line.slice(0, space), host: undefined }
    : origin(line.slice(0, timeStart));
  const parsed = requestFrom({
    time: line.slice(timeStart + 2, timeEnd),
    request: unescaped(line.slice(timeEnd + 3, requestEnd)),
    status: line.slice(requestEnd + 2, statusEnd),
    referrer: referrerEnd > 0 ? line.slice(sizeEnd + 2, referrerEnd) : undefined,
    agent: agentEnd > 0 ? line.slice(referrerEnd + 3, agentEnd) : undefined,
    forwarded: agentEnd > 0 ? /^ "([^"]*)"/.exec(line.slice(agentEnd + 1))?.[1] : undefined,
    client,
    host,
  });
  if (typeof parsed !== 'string') parsed.cutOff = referrerEnd < 0 || agentEnd < 0;
  return parsed;
}
