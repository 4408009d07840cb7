import { parseCombined } from './combined';
import type { Parsed } from './fields';
import { findEntry, parseEntry } from './json';
import { compileLogFormat } from './log-format';

/** nginx accepts 8 KB each of request line, referrer and agent, and Caddy logs every header. */
export const LONGEST_LINE = 65_536;

export const TOO_LONG = 'The line is longer than 65,536 characters.';

/** Gives nothing for a line that only describes the log. */
export type LineParser = (line: string) => Parsed | undefined;

/** Each line is recognised by itself, so a log may change its layout halfway. */
export function createLineParser(logFormat?: string): LineParser {
  const custom = logFormat ? compileLogFormat(logFormat) : undefined;
  const unknown = custom ? 'The line does not match the log format.' : 'The line is in no known layout.';

  return function parse(line): Parsed {
    if (line.length > LONGEST_LINE) return TOO_LONG;
    const parsed = custom?.(line) ?? parseCombined(line);
    if (parsed !== undefined) return parsed;
    const entry = findEntry(line) ?? unknown;
    if (typeof entry === 'string') return entry;
    // Docker's own log files wrap each line.
    return typeof entry.log === 'string' ? parse(entry.log) : parseEntry(entry);
  };
}
