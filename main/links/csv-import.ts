import { createHash } from 'node:crypto';
import { counted } from '../../common/counted';
import { nowInSeconds } from '../../common/days';
import { orderShownBy, type DateOrder } from '../../common/dates';
import { RubricError } from '../../common/errors';
import { decodeOrKeep, UTM_FIELDS, withScheme, withUtm, type Utm } from '../../common/link-address';
import { findUser, foldEmail, listUsers, noSuchUser, type User } from '../accounts/directory';
import type { Database } from '../redis/database';
import type { Task } from '../task';
import { createLinks, type NewLink } from './create';
import { readLinkTable, type Row } from './csv-table';
import { parseCount, parseDate, parseYesOrNo } from './csv-values';
import { checkDetails } from './details';

export interface LinkImport {
  file: string;
  /** For the rows that name none. */
  campaign?: string;
  owner?: string;
  dates?: DateOrder;
}

const BATCH_ROWS = 500;

/** For each order that a date shows, or `either`, the first such date. */
type DateEvidence = Map<ReturnType<typeof orderShownBy>, { row: number; text: string }>;

/** Reads every row, so that a file which cannot be read fails before anything is imported. */
async function survey(rows: AsyncIterable<Row>, { signal }: Task) {
  const dates: DateEvidence = new Map();
  let count = 0;
  for await (const { row, cells } of rows) {
    signal.throwIfAborted();
    count++;
    for (const text of [cells.created ?? '', cells.expires ?? '']) {
      const shown = orderShownBy(text);
      if (!dates.has(shown)) dates.set(shown, { row, text });
    }
  }
  return { count, dates };
}

/** One date such as 31/01/2025 settles the order for the file. With none, guessing could swap day and month. */
function findDateOrder(dates: DateEvidence): DateOrder | undefined {
  const unclear = dates.get('either');
  if (!unclear) return undefined;
  const proven = (['day-first', 'month-first'] as const).filter((order) => dates.has(order));
  if (proven.length === 1) return proven[0];
  throw new RubricError(
    'bad-input',
    `Row ${unclear.row}: “${unclear.text}” could have the day or the month first. Choose the order of dates (--dates day-first or month-first). Nothing was imported.`,
  );
}

/** `bit.ly/abc` and `https://dub.sh/abc` both name the code `abc`. */
const codeOfShortLink = (link: string) =>
  decodeOrKeep(link.replace(/^(https?:\/\/)?[^/]*\//i, '').replace(/\/?([?#].*)?$/s, ''));

function toNewLink({ cells, overlong }: Row, users: Map<string, User>, order?: DateOrder): NewLink {
  if (overlong)
    throw new RubricError(
      'bad-input',
      'It has more cells than the heading. Put quotes around text that holds the separator.',
    );
  if (!cells.url) throw new RubricError('bad-input', 'It has no destination.');
  const read = <Value>(text: string | undefined, parse: (text: string) => Value) =>
    text === undefined ? undefined : parse(text);
  const owner = read(cells.owner, (email) => users.get(foldEmail(email)));
  if (cells.owner && !owner) throw noSuchUser(cells.owner);
  const utm: Utm = Object.fromEntries(UTM_FIELDS.map((field) => [field, cells[`utm_${field}`]]));
  const url = withScheme(cells.url);

  return {
    // What is no address at all is reported as it was typed.
    url: /^(https?:)?\//i.test(url) ? withUtm(url, utm) : url,
    code: cells.code ?? read(cells.short, codeOfShortLink),
    title: cells.title,
    campaign: cells.campaign,
    owner,
    created: read(cells.created, (text) => parseDate(text, 'start', order)),
    expires: read(cells.expires, (text) => parseDate(text, 'end', order)),
    disabled: read(cells.disabled, parseYesOrNo),
    visits: read(cells.visits, parseCount),
  };
}

/** Adds the links of a CSV file and changes none that exists, so an import can be run again. */
export async function importLinks(database: Database, input: LinkImport, task: Task) {
  const { campaign } = checkDetails({ campaign: input.campaign });
  const started = nowInSeconds();
  const { rows, unread } = await readLinkTable(input.file);
  const { count, dates } = await survey(rows(), task);
  const order = input.dates ?? findDateOrder(dates);
  const owner = input.owner ? await findUser(database, input.owner) : undefined;
  const users = new Map((await listUsers(database)).map((user) => [foldEmail(user.email), user]));

  const result = { created: 0, unchanged: 0, skipped: [] as { row: number; reason: string }[], unread };
  const repeats = new Map<string, number>();
  function draft(row: Row) {
    try {
      const link = toNewLink(row, users, order);
      link.campaign ??= campaign ?? row.cells.utm_campaign;
      link.owner ??= owner;
      if (link.created === undefined) Object.assign(link, { created: started, row: row.row });
      if (link.code !== undefined) return { row: row.row, link };
      // Two rows that are alike still get a link each.
      const identity = JSON.stringify([
        link.url,
        link.title?.normalize('NFKC'),
        link.campaign,
        link.owner?.id,
      ]);
      const digest = createHash('sha1').update(identity).digest('base64');
      const repeat = (repeats.get(digest) ?? 0) + 1;
      repeats.set(digest, repeat);
      return { row: row.row, link: { ...link, seed: `${identity} ${repeat}` } };
    } catch (error) {
      if (!(error instanceof RubricError)) throw error;
      result.skipped.push({ row: row.row, reason: error.message });
      return [];
    }
  }

  let done = 0;
  async function store(batch: Row[]) {
    task.signal.throwIfAborted();
    const drafts = batch.flatMap(draft);
    const creations = await createLinks(
      database,
      drafts.map(({ link }) => link),
    );
    creations.forEach((creation, at) => {
      if ('error' in creation)
        result.skipped.push({ row: drafts[at]?.row ?? 0, reason: creation.error.message });
      else result[creation.existed ? 'unchanged' : 'created']++;
    });
    done += batch.length;
    task.report({ message: `${counted(done, 'row')} read`, fraction: done / count });
  }
  const waiting: Row[] = [];
  for await (const row of rows()) if (waiting.push(row) === BATCH_ROWS) await store(waiting.splice(0));
  if (waiting.length > 0) await store(waiting);
  result.skipped.sort((left, right) => left.row - right.row);
  return result;
}
