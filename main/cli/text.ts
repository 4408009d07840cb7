/** Stored text must not drive the terminal, so control characters become spaces. */
export const printable = (text: string) => text.replace(/\p{Cc}/gu, ' ');

/** Aligned columns under a heading; numbers stand to the right. Put the column of free text last. */
export function table(heading: string[], rows: (string | number)[][]): string {
  const cells = [heading, ...rows].map((row) =>
    row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString() : printable(cell))),
  );
  const widths = heading.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const align = (cell: string, column: number) =>
    typeof rows[0]?.[column] === 'number'
      ? cell.padStart(widths[column] ?? 0)
      : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(align).join('  ').trimEnd()).join('\n');
}
