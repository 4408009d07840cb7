import { RubricError } from '../../../common/errors';
import { whole } from '../formats/fields';
import { LONGEST_LINE, type LineParser } from '../formats/line';

/** A log shows what it is within this many lines. */
const PATIENCE = 1000;

/** Refuses a file in which no early line is a request. */
export function createScreening(name: string, parse: LineParser) {
  let passed = false;
  let unreadable = 0;
  let firstReason = '';

  function refuse(): never {
    throw new RubricError(
      'bad-input',
      `${name} is not an access log that Rubric can read. Its first line: ${firstReason} If it is one, give its nginx log_format.`,
    );
  }

  function examine(line: string) {
    if (passed || line.trim() === '') return;
    const parsed = whole(parse(line));
    if (typeof parsed !== 'string') passed = true;
    else if (unreadable++ === 0) firstReason = parsed;
    else if (unreadable === PATIENCE) refuse();
  }

  return {
    /** Returns whether the file has proved to be a log. `rest` is the line that has not ended yet. */
    add(lines: string[], rest: string): boolean {
      if (!passed) lines.forEach(examine);
      if (rest.length > LONGEST_LINE) examine(rest);
      return passed;
    },
    /** An empty file passes: a log is empty after each rotation. */
    end(rest: string): void {
      examine(rest);
      if (!passed && unreadable > 0) refuse();
    },
  };
}
