import { diffIndices } from 'node-diff3';

/** Items `from` to `to` of the old list give way to items `start` to `end` of the new one. */
interface Difference {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** Aligning takes more than linear time, so a longer stretch of changes counts as one difference. */
const MAX_ALIGNED = 4000;

/** Words with the space before them. Scripts that use no spaces go by the character. */
export const splitWords = (text: string): string[] => text.match(/\s*[^\s<\u3000-\u9fff]+|[^]/gu) ?? [];

export function differences(before: string[], after: string[]): Difference[] {
  let [same, to, end] = [0, before.length, after.length];
  while (same < to && same < end && before[same] === after[same]) same++;
  while (to > same && end > same && before[to - 1] === after[end - 1]) [to, end] = [to - 1, end - 1];
  if (Math.max(to, end) - same > MAX_ALIGNED) return [{ from: same, to, start: same, end }];
  return diffIndices(before.slice(same, to), after.slice(same, end)).map(({ buffer1, buffer2 }) => ({
    from: same + buffer1[0],
    to: same + buffer1[0] + buffer1[1],
    start: same + buffer2[0],
    end: same + buffer2[0] + buffer2[1],
  }));
}

export interface Token {
  key: string;
  size: number;
}

/** Differences as positions, where each token takes up its size. */
export function sizedDifferences(before: Token[], after: Token[]): Difference[] {
  const keys = (tokens: Token[]) => tokens.map(({ key }) => key);
  const positions = (tokens: Token[]) => {
    let total = 0;
    const ends = tokens.map(({ size }) => (total += size));
    return (index: number) => ends[index - 1] ?? 0;
  };
  const [old, fresh] = [positions(before), positions(after)];
  return differences(keys(before), keys(after)).map(({ from, to, start, end }) => ({
    from: old(from),
    to: old(to),
    start: fresh(start),
    end: fresh(end),
  }));
}
