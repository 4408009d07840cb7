import type { LogLine, Piece } from './lines';

const EARLIER: LogLine['earlier'][] = [undefined, 'counted', 'perhaps counted'];
/** The numbers that are kept of a line. */
const MARKS = 4;

/**
 * Gives a function that brings back these neighbouring lines of a file. Objects that outlive a garbage collection
 * cost more than parsing them did, so it keeps only their bytes, and what has been found out about them since.
 */
export function setAside(lines: LogLine[]): () => LogLine[] {
  const pieces: Piece[] = [];
  const marks = new Int32Array(MARKS * lines.length);
  let at = 0;
  for (const { piece, high, low, occurrence, earlier } of lines) {
    if (at === 0 || piece !== pieces[pieces.length - 1]) pieces.push(piece);
    marks[at++] = high;
    marks[at++] = low;
    marks[at++] = occurrence;
    marks[at++] = earlier ? EARLIER.indexOf(earlier) : 0;
  }
  const first = lines[0]?.number ?? 0;
  const last = lines.at(-1)?.number ?? 0;

  return () =>
    pieces
      .flatMap((piece) => piece.readAgain())
      .filter(({ number }) => number >= first && number <= last)
      .map((line, index) => {
        const [high = 0, low = 0, occurrence = 1, earlier = 0] = marks.subarray(MARKS * index);
        return { ...line, high, low, occurrence, earlier: EARLIER[earlier] };
      });
}
