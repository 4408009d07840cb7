import { differences, type Difference } from '../../common/merge/align';

/** Words with the space before them. Scripts that use no spaces go by the character. */
export const splitWords = (text: string): string[] => text.match(/\s?[^\s<\u3000-\u9fff]+|[^]/gu) ?? [];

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
  const old = positions(before);
  const fresh = positions(after);
  return differences(keys(before), keys(after)).map(({ from, to, start, end }) => ({
    from: old(from),
    to: old(to),
    start: fresh(start),
    end: fresh(end),
  }));
}
