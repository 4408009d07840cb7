import { RubricError } from '../../../common/errors';
import { TOO_LONG } from '../formats/line';
import type { LogLine } from './lines';

/** A log shows what it is within this many lines. */
const PATIENCE = 1000;

/** Refuses a file in which no early line is a request. */
export function createScreening(name: string) {
  let passed = false;
  let unreadable = 0;
  let firstReason = '';

  function refuse(): never {
    throw new RubricError(
      'bad-input',
      `${name} is not an access log that Rubric can read. Its first line: ${firstReason} If it is one, give its nginx log_format.`,
    );
  }

  function examine({ parsed }: Pick<LogLine, 'parsed'>) {
    if (passed) return;
    if (typeof parsed !== 'string') passed = true;
    else if (unreadable++ === 0) firstReason = parsed;
    else if (unreadable === PATIENCE) refuse();
  }

  return {
    /** Returns whether the file has proved to be a log. */
    add(lines: LogLine[], isInOverlongLine = false): boolean {
      if (!passed) lines.forEach(examine);
      if (isInOverlongLine) examine({ parsed: TOO_LONG });
      return passed;
    },
    /** An empty file passes: a log is empty after each rotation. */
    end(): void {
      if (!passed && unreadable > 0) refuse();
    },
  };
}
