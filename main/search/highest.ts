import { highestFirst } from '../redis/scores';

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
  let open = scores.map((_, place) => place);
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
