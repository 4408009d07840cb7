import type { Pattern } from '../../../main/keyspace/schema/pattern';

export interface Placed {
  pattern: Pattern;
  column: number;
  row: number;
  targets: Placed[];
}

/** Sets the patterns that point or are pointed at in columns, each target to the right of and level with its sources. */
export function layOutPointers(patterns: Pattern[]): Placed[] {
  const all = patterns.map((pattern): Placed => ({ pattern, column: -1, row: 0, targets: [] }));
  for (const node of all) {
    const targets = node.pattern.pointsAt.flatMap(
      (name) => all.find(({ pattern }) => pattern.pattern === name) ?? [],
    );
    node.targets = targets.filter((target) => target !== node);
  }
  const pointedAt = new Set(all.flatMap(({ targets }) => targets));
  const nodes = all.filter((node) => node.targets.length > 0 || pointedAt.has(node));

  let rows = 0;
  const visited = new Set<Placed>();
  function place(node: Placed): void {
    visited.add(node);
    const sources: Placed[] = [];
    for (const source of nodes) {
      if (!source.targets.includes(node) || visited.has(source)) continue;
      place(source);
      sources.push(source);
    }
    node.column = Math.max(-1, ...sources.map(({ column }) => column)) + 1;
    node.row =
      sources.length === 0 ? rows++ : sources.reduce((sum, { row }) => sum + row, 0) / sources.length;
  }
  // Those that lead nowhere come first; what is left after them points in a circle.
  for (const node of nodes.toSorted((left, right) => left.targets.length - right.targets.length)) {
    if (visited.has(node)) continue;
    place(node);
    const earlier = nodes.filter(({ targets }) => targets.includes(node));
    node.column = Math.max(node.column, ...earlier.map(({ column }) => column + 1));
    rows += 0.5;
  }
  return nodes;
}
