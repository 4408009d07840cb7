import { stepLabels } from '../../../common/visit-labels';
import type { VisitReport } from '../../visits/report';
import { markup } from '../theme/markup';

const WIDTH = 720;
const HEIGHT = 190;
const PLOT = { left: 52, top: 10, width: 660, height: 156 };
const MOST_LABELS = 8;
const GRID_LINES = 4;

/** The smallest round number of which four reach the peak. */
function gridStep(peak: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, peak / GRID_LINES)));
  const factor = [1, 2, 3, 5].find((each) => each * power * GRID_LINES >= peak) ?? 10;
  return factor * power;
}

/** The period as bars and the one before as a dashed line, in SVG, which prints sharply and needs no script. */
export function chartOf(report: VisitReport, name: string) {
  const { counts } = report;
  const countsBefore = report.before > 0 ? report.countsBefore.slice(0, counts.length) : [];
  const labels = stepLabels(report);
  const step = gridStep(Math.max(...counts, ...countsBefore));
  const slot = PLOT.width / counts.length;
  const barWidth = Math.min(0.75 * slot, 36);
  const middleOf = (at: number) => PLOT.left + (at + 0.5) * slot;
  const heightOf = (count: number) => (count / (step * GRID_LINES)) * PLOT.height;
  const levelOf = (count: number) => (PLOT.top + PLOT.height - heightOf(count)).toFixed(1);

  const grid = Array.from({ length: GRID_LINES + 1 }, (_, line) => {
    const level = levelOf(line * step);
    return markup`<path class="grid" d="M${PLOT.left} ${level}h${PLOT.width}"/>
      <text x="${PLOT.left - 8}" y="${level}" dy="3" text-anchor="end">${(line * step).toLocaleString()}</text>`;
  });
  const bars = counts.map(
    (count, at) => markup`<rect x="${(middleOf(at) - barWidth / 2).toFixed(1)}" y="${levelOf(count)}"
      width="${barWidth.toFixed(1)}" height="${heightOf(count).toFixed(1)}"><title>${labels[at]}: ${count.toLocaleString()}</title></rect>`,
  );
  const stride = Math.ceil(labels.length / MOST_LABELS);
  const axis = labels.map(
    (label, at) =>
      at % stride === 0 &&
      markup`<text x="${middleOf(at).toFixed(1)}" y="${HEIGHT - 8}" text-anchor="middle">${label}</text>`,
  );
  const points = countsBefore.map((count, at) => `${middleOf(at).toFixed(1)},${levelOf(count)}`);
  return markup`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${name}">
    ${grid}${bars}<polyline points="${points.join(' ')}"/>${axis}</svg>`;
}
