import writeFileAtomic from 'write-file-atomic';
import { describeChange, describeSelection, FIELD_LABELS, valueLabel } from '../../../common/visit-labels';
import { fieldsOfVisits, NONE, type VisitField } from '../../../common/visits';
import type { Dashboard, DashboardQuery } from '../../visits/dashboard';
import { Markup, markup } from '../theme/markup';
import { chartOf } from './chart';
import styles from './report.css?raw';

const MOST_PLACES = 20;
const MOST_OTHERS = 10;

const percent = new Intl.NumberFormat(undefined, { style: 'percent', minimumFractionDigits: 1 });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'long', timeZone: 'UTC' });

function figureOf(label: string, value: number, before = 0) {
  const change = before > 0 && `${describeChange(value, before)} from ${before.toLocaleString()} before`;
  return markup`<div><dt>${label}</dt><dd class="value">${value.toLocaleString()}</dd><dd class="quiet">${change}</dd></div>`;
}

function tableOf(dashboard: Dashboard, field: VisitField, unit: string, limit: number) {
  const shares = dashboard.breakdowns[field].slice(0, limit);
  if (shares.every(({ name }) => name === NONE)) return false;
  const compares = dashboard.before > 0;
  const rows = shares.map(({ name, count, before, title }) => {
    const label = markup`<bdi>${valueLabel(field, name)}</bdi>`;
    return markup`<tr><td>${title ? markup`<bdi>${title}</bdi> <small>${label}</small>` : label}</td>
      <td>${count.toLocaleString()}</td><td class="quiet">${percent.format(count / Math.max(count, dashboard.total))}</td>
      ${compares && markup`<td class="quiet">${describeChange(count, before)}</td>`}</tr>`;
  });
  return markup`<table><thead><tr><th>${FIELD_LABELS[field].one}</th><th>${unit}</th><th>Share</th>
    ${compares && markup`<th>Change</th>`}</tr></thead><tbody>${rows}</tbody></table>`;
}

/** One page with no script, which loads nothing. */
function pageOf(query: DashboardQuery, dashboard: Dashboard): Markup {
  const { period, timeZone, total, before, visitors, grain, notes, cachedAt } = dashboard;
  const unit = query.site === undefined ? 'Clicks' : 'Views';
  const heading = query.site === undefined ? 'Clicks on short links' : `Traffic of ${query.site}`;
  const dates = days.formatRange(Date.parse(period.from), Date.parse(period.to));
  const span =
    query.range === 'hour' ? 'The last hour, ' : query.range === 'day' ? 'The last 24 hours, ' : '';
  const [places, ...otherFields] = fieldsOfVisits(query.site);
  const chartName = `${unit} by ${grain}`;
  const readAt = new Date(cachedAt === undefined ? Date.now() : 1000 * cachedAt);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${heading}, ${dates}</title>
<style>${new Markup(styles)}</style>
<main>
<h1>${heading}</h1>
<p class="quiet">${span}${dates} (${timeZone})</p>
${describeSelection(query).map((condition) => markup`<p><b>${condition}</b></p>`)}
${notes.map((note) => markup`<p>${note}</p>`)}
<dl>${figureOf(unit, total, before)}
${visitors?.total !== undefined && figureOf('Visitors (estimate)', visitors.total, visitors.before)}</dl>
<figure>${chartOf(dashboard, chartName)}
<figcaption>${chartName}. ${before > 0 && 'The dashed line is the period before.'}</figcaption></figure>
${places && tableOf(dashboard, places, unit, MOST_PLACES)}
<div class="tables">${otherFields.map((field) => tableOf(dashboard, field, unit, MOST_OTHERS))}</div>
</main>
<footer>Figures as of ${readAt.toLocaleString(undefined, { dateStyle: 'long', timeStyle: 'short', timeZone })}, from Rubric.
IP geolocation by <a href="https://db-ip.com">DB-IP</a>.</footer>
</html>
`;
}

export const writeVisitReport = (file: string, query: DashboardQuery, dashboard: Dashboard) =>
  writeFileAtomic(file, pageOf(query, dashboard).text);
