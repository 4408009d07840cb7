import { nowInSeconds } from '../../../common/days';
import type { Database } from '../../redis/database';
import { repeat } from '../../repeat';
import { createCountedLines, hourOf, isCounted } from '../files/counted-lines';
import { createOccurrences } from '../files/fingerprints';
import { lineOfMessage, type LogLine } from '../files/lines';
import { createOldLogFinder } from '../files/old-logs';
import type { DescribedRequest } from '../request';
import type { Site } from '../sites';

/** A log that is imported while the listener runs is known to it within this time. */
const RELOAD_MS = 2000;
/** If Redis hangs, messages past this many are counted unchecked. */
const MOST_HELD = 50_000;

/**
 * A relay that forwards a file starts at its first line, though the file may have been imported. This passes on only
 * the messages that are no lines of an imported log.
 */
export function createReplayFilter(
  database: Database,
  site: Site,
  onNew: (request: DescribedRequest) => void,
) {
  const countedLines = createCountedLines(database, site);
  const occurrences = createOccurrences();
  const markOldLogs = createOldLogFinder();
  let held: LogLine[] = [];
  let known = 0;
  let refreshAt = 0;

  async function release(): Promise<void> {
    if (performance.now() > refreshAt) {
      countedLines.refresh();
      countedLines.dropIdle();
      occurrences.packIdle();
      refreshAt = performance.now() + RELOAD_MS;
    }
    const lines = held.slice();
    // Today is read ahead, so that live requests are held only on a day that has imported lines.
    const comparison = await countedLines.comparisonFor(lines, [nowInSeconds()]).catch(() => undefined);
    held = held.slice(lines.length);
    if (!comparison) refreshAt = 0;
    markOldLogs(
      lines,
      [...(comparison?.values() ?? [])].flatMap(({ day }) => day.oldLogs),
      () => true,
    );
    for (const line of lines) {
      if (typeof line.parsed === 'string') continue;
      // Only the lines that the site has are remembered, so memory does not grow with the live ones.
      if (comparison && isCounted(comparison, line))
        line.occurrence = occurrences.add(hourOf(line.parsed.time), line);
      if (line.earlier === 'counted' || (comparison && isCounted(comparison, line))) known++;
      else onNew(line.parsed);
    }
  }
  const releasing = repeat(release, () => RELOAD_MS);

  return {
    add(text: string, request: DescribedRequest): void {
      const isChecked = held.length < MOST_HELD && !countedLines.isKnownEmpty(request.time);
      const line = isChecked && lineOfMessage(text, request);
      if (!line) return onNew(request);
      held.push(line);
      void releasing.wake();
    },
    refresh: releasing.wake,
    held: () => held.length,
    /** How many messages were left out. */
    known: () => known,
    /** Passes on what is still held. */
    close: () => releasing.wake().then(releasing.stop),
  };
}
