import path from 'node:path';
import { Command } from 'commander';
import { seededRandom } from '../common/seeded-random';
import { wholeNumber } from '../main/cli/options';
import { table } from '../main/cli/text';
import type { Row, Suite } from './suite';

const suites = import.meta.glob<Suite>('./suites/*.ts', { import: 'suite' });
const SIZES = { small: 0.1, usual: 1, 'ten times': 10 };

const program = new Command('npm run bench --')
  .argument('[suites...]', 'run only these')
  .option('--seed <number>', 'the seed of every generated input', wholeNumber(0), 1)
  .option('--quick', 'run the usual size only')
  .option('--json', 'print the rows as JSON')
  .parse();
const { seed, quick = false, json } = program.opts<{ seed: number; quick?: true; json?: true }>();

const chosen = Object.entries(suites).map(([file, load]) => ({ name: path.basename(file, '.ts'), load }));
const unknown = program.args.find((name) => !chosen.some((suite) => suite.name === name));
if (unknown)
  program.error(`There is no suite "${unknown}". Choose from: ${chosen.map(({ name }) => name).join(', ')}`);

const rows: (Omit<Row, 'target'> & { size: string; target: number | null; met: boolean })[] = [];
for (const { name, load } of chosen) {
  if (program.args.length > 0 && !program.args.includes(name)) continue;
  const suite = await load();
  for (const [size, scale] of Object.entries(SIZES)) {
    if (quick && scale !== 1) continue;
    console.error(`Measuring ${name}, ${size}…`);
    for await (const row of suite({ scale, seed, quick, random: seededRandom(seed) })) {
      // Targets are set for the usual size; the other sizes show how the figures grow.
      const target = scale === 1 ? (row.target ?? null) : null;
      console.error(`  ${row.name}: ${row.measured}, against ${row.baseline}`);
      rows.push({ ...row, size, target, met: target === null || row.ratio >= target });
    }
  }
}

const times = (ratio: number) => `${Number(ratio.toPrecision(3))}×`;
console.log(
  json
    ? JSON.stringify({ seed, rows }, undefined, 2)
    : table(
        ['What', 'Size', 'Rubric', 'Baseline', 'Ratio', 'Target', ''],
        rows.map(({ name, size, measured, baseline, ratio, target, met }) => [
          name,
          size,
          measured,
          baseline,
          times(ratio),
          ...(target === null ? ['', ''] : [times(target), met ? 'met' : 'MISSED']),
        ]),
      ),
);
