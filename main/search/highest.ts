import { highestFirst } from '../redis/scores';

const SAMPLE_STEP = 32;

/** What is lower than the `count` highest of a sample is not among the `count` highest of all. */
function contenders(scores: number[], count: number): number[] {
  const sample = new Float64Array(Math.floor(scores.length / SAMPLE_STEP));
  for (let at = 0; at < sample.length; at++) sample[at] = scores[at * SAMPLE_STEP] ?? 0;
  const lowest = sample.sort()[sample.length - count] ?? -Infinity;
  const places: number[] = [];
  for (let place = 0; place < scores.length; place++) if ((scores[place] ?? 0) >= lowest) places.push(place);
  return places;
}

/**
 * The places of the highest scores, highest first, and equal ones in Redis's order of their ids. It sorts only those
 * that it returns, so a page of results takes time in proportion to the matches.
 */
export function highest(scores: number[], idAt: (place: number) => string, count: number): number[] {
  const compare = (left: number, right: number) =>
    (scores[right] ?? 0) - (scores[left] ?? 0) ||
    highestFirst({ member: idAt(left), score: 0 }, { member: idAt(right), score: 0 });

  const chosen: number[][] = [];
  let wanted = count;
  let open = contenders(scores, count);
  // Quickselect: each round settles the places on one side of a pivot.
  while (wanted > 0 && open.length > wanted) {
    const pivot = open[Math.floor(Math.random() * open.length)] ?? 0;
    const ahead = open.filter((place) => place !== pivot && compare(place, pivot) < 0);
    if (ahead.length >= wanted) open = ahead;
    else {
      chosen.push(ahead, [pivot]);
      wanted -= ahead.length + 1;
      open = open.filter((place) => place !== pivot && compare(place, pivot) >= 0);
    }
  }
  if (wanted > 0) chosen.push(open);
  return chosen.flat().sort(compare);
}
