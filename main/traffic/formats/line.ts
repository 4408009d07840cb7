import { parseCombined } from './combined';
import type { Parsed } from './fields';
import { findEntry, parseEntry } from './json';
import { LAYOUTS } from './layouts';
import { compileLogFormat } from './log-format';
import { createW3cParser } from './w3c';

/** nginx accepts 8 KB each of request line, referrer and agent, and Caddy logs every header. */
export const LONGEST_LINE = 65_536;
export const TOO_LONG = 'The line is longer than 65,536 characters.';

/** Gives nothing for a line that only describes the log. */
export type LineParser = (line: string) => Parsed | undefined;

const layouts = Object.values(LAYOUTS).map((layout) => ({
  ...layout,
  read: compileLogFormat(layout.format),
}));

function parseKnownLayout(line: string): Parsed | undefined {
  const layout = layouts.find(({ sign }) => sign.test(line));
  const parsed = layout?.read(line);
  if (layout?.mayOmitAgent && typeof parsed === 'object' && parsed.agent === '-') parsed.agent = undefined;
  return parsed;
}

/** Each line is recognised by itself, so a log may change its layout halfway. */
export function createLineParser(logFormat?: string): LineParser {
  const custom = logFormat ? compileLogFormat(logFormat) : undefined;
  const unknown = custom ? 'The line does not match the log format.' : 'The line is in no known layout.';
  const w3c = createW3cParser();

  return function parse(line): Parsed | undefined {
    if (line.length > LONGEST_LINE) return TOO_LONG;
    if (line.startsWith('#') && w3c.takeDirective(line)) return undefined;
    const parsed = custom?.(line) ?? parseKnownLayout(line) ?? parseCombined(line);
    if (parsed !== undefined) return parsed;
    const entry = findEntry(line);
    if (typeof entry !== 'object') return w3c.parse(line) ?? entry ?? unknown;
    // Docker's own log files wrap each line.
    return typeof entry.log === 'string' ? parse(entry.log.trimEnd()) : parseEntry(entry);
  };
}
