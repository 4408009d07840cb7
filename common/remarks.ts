/** Gathers the items that share a reason, so that 100 menu entries make one line of a report. */
export function groupByReason(
  remarks: readonly { item: string; reason: string }[],
): [reason: string, items: string[]][] {
  const groups = new Map<string, string[]>();
  for (const { item, reason } of remarks) {
    const items = groups.get(reason) ?? [];
    groups.set(reason, items);
    items.push(item);
  }
  return [...groups];
}
