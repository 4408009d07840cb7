import type { Place } from '../history';
import { checksumAt, matches, witnessAfter } from './log-record';

/** A line that waits to be counted, with the place where a recorded log has one like it. */
export interface Sighting {
  text: string;
  twin?: Place;
  /** A bot, such as a health check, can leave the very same line in the logs of two servers. */
  byPerson?: boolean;
}

/** From the line at `index` on, the lines are those that the record has after `position`. */
interface Stretch extends Place {
  index: number;
}

/** The lines of a record, after `from` and up to `to`, that a file has gone through. */
export interface Passage {
  id: string;
  from: number;
  to: number;
}

/** So many different lines in a row are no chance, whatever follows them. */
const CONCLUSIVE = 16;
/** A log may begin with a line or two like those that ended the one before. */
const SUSPICIOUS = 3;

function isBorneOut(lines: Sighting[], { index, record, position }: Stretch): boolean {
  const agreeing = new Set<string>();
  let at = position;
  while (at < record.lines && agreeing.size < CONCLUSIVE) {
    at = witnessAfter(record, at);
    const line = lines[index + at - position - 1];
    if (!line) return agreeing.size > 1;
    const checksum = checksumAt(record, at);
    if (!matches(line.text, checksum)) return false;
    agreeing.add(checksum);
  }
  return agreeing.size > 1 || position === 0;
}

/** A sampled witness stands for many lines, so finding one is enough. */
const weightOf = ({ record, position }: Place) =>
  position < record.lines && witnessAfter(record, position) > position + 1 ? SUSPICIOUS : 1;

/**
 * Looks among the first `reach` lines for a stretch of a recorded log, as `cat` and `tail` leave them. `doubtful` is
 * the index of a line before it that seems to be counted too, but out of its order, as `grep` and `sort` leave them.
 * Lines like those that the file has already `passed` are its own repeats, and count.
 */
export function findKnownStretch(lines: Sighting[], reach: number, passed: Passage[]) {
  const seen = new Set<Place>();
  const strays: { index: number; weight: number }[] = [];
  let stretch: Stretch | undefined;
  for (const [at, { twin, byPerson }] of lines.slice(0, reach).entries()) {
    if (!twin || seen.has(twin)) continue;
    seen.add(twin);
    const earlier = passed.filter(({ id, from }) => id === twin.record.id && from < twin.position);
    const before = Math.min(at, twin.position - 1 - Math.max(0, ...earlier.map(({ to }) => to)));
    if (before < 0) continue;
    const candidate = { index: at - before, record: twin.record, position: twin.position - 1 - before };
    if (isBorneOut(lines, candidate)) {
      stretch = candidate;
      break;
    }
    if (byPerson) strays.push({ index: at, weight: weightOf(twin) });
  }
  const outside = strays.filter(({ index }) => index < (stretch?.index ?? reach));
  const weight = outside.reduce((sum, stray) => sum + stray.weight, 0);
  return { stretch, doubtful: weight >= SUSPICIOUS ? outside[0]?.index : undefined };
}
