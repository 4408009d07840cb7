import { readFile, stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { RubricError } from '../../common/errors';
import { withScheme } from '../../common/link-address';

const LARGEST_FILE_MB = 200;
const MOST_ROWS = 1_000_000;
const LONGEST_ROW = 1_000_000;
/** As many as a spreadsheet has. */
const MOST_COLUMNS = 16_384;
const CHUNK_BYTES = 65_536;
const DELIMITERS = [',', ';', '\t', '|'];
/** A title and notes may stand above the heading. */
const HEADING_WITHIN = 30;

/** The names that Bitly, Shlink, YOURLS, Dub and people give each column: letters only, the likeliest first. */
const HEADINGS = {
  url: [
    'destinationurl',
    'longurl',
    'destination',
    'originalurl',
    'targeturl',
    'target',
    'landingpage',
    'landingpageurl',
    'longlink',
    'url',
    'link',
    'urls',
    'links',
    'website',
  ],
  code: ['code', 'shortcode', 'keyword', 'key', 'slug', 'customslug', 'alias', 'backhalf'],
  short: ['shortlink', 'shorturl', 'bitlink', 'link'],
  title: ['title', 'linktitle', 'name', 'label', 'description'],
  campaign: ['campaign', 'campaignname'],
  owner: ['owneremail'],
  created: ['created', 'createdat', 'datecreated', 'creationdate', 'createdon', 'timestamp'],
  expires: ['expires', 'expiresat', 'expiry', 'expirydate', 'validuntil'],
  disabled: ['disabled'],
  visits: ['clicks', 'visits', 'totalclicks', 'engagements', 'totalengagements', 'visitscount'],
  utm_source: ['utmsource', 'campaignsource'],
  utm_medium: ['utmmedium', 'campaignmedium'],
  utm_campaign: ['utmcampaign'],
  utm_term: ['utmterm', 'campaignterm'],
  utm_content: ['utmcontent', 'campaigncontent'],
};

type Column = keyof typeof HEADINGS;
type Columns = Map<Column, number>;

export interface Row {
  row: number;
  /** Without the empty ones. */
  cells: Partial<Record<Column, string>>;
  /** It has more cells than the heading, so they may have slipped. */
  overlong: boolean;
}

const refuse = (reason: string) => new RubricError('bad-input', `${reason} Nothing was imported.`);

const tooManyRows = () => refuse(`The file has more than ${MOST_ROWS.toLocaleString('en')} rows. Split it.`);

/** One at a time, because rows take many times the memory of their bytes. */
async function* parseRecords(bytes: Buffer, delimiter: string, most?: number) {
  const options = {
    bom: true,
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    to: most,
    // Delimiters do not count towards a row's size, until those past the last column become its text.
    ignore_last_delimiters: MOST_COLUMNS + 1,
    max_record_size: LONGEST_ROW,
  };
  const chunks = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, at) =>
    bytes.subarray(at * CHUNK_BYTES, (at + 1) * CHUNK_BYTES),
  );
  let row = 0;
  for await (const record of Readable.from(chunks).pipe(parse(options)) as AsyncIterable<string[]>) {
    const cells = record.map((cell) => cell.trim());
    // Empty rows are counted, so that the others are numbered as a spreadsheet shows them.
    if (++row > 2 * MOST_ROWS) throw tooManyRows();
    if (cells.some(Boolean)) yield { row, cells };
  }
}

async function firstRecords(bytes: Buffer, delimiter: string) {
  const records = [];
  for await (const record of parseRecords(bytes, delimiter, HEADING_WITHIN)) records.push(record);
  return records;
}

function namedColumns(cells: string[]): Columns {
  const names = cells.map((cell) => cell.toLowerCase().replace(/\(.*\)|[^a-z]/g, ''));
  const columns: Columns = new Map();
  for (const [column, known] of Object.entries(HEADINGS)) {
    const places = known.map((name) => names.indexOf(name));
    const place = places.find((at) => at >= 0 && ![...columns.values()].includes(at));
    if (place !== undefined) columns.set(column as Column, place);
  }
  return columns;
}

const isAddress = (cell: string) => /^https?:\/\/\S+$/i.test(withScheme(cell));

/** A list with no heading is read only where it is plain: destinations, and at most a title beside each. */
function unnamedColumns(cells: string[]): Columns {
  const url = cells.findIndex(isAddress);
  if (cells.length > 2 || cells.filter(isAddress).length !== 1) return new Map();
  return new Map<Column, number>([
    ['url', url],
    ['title', 1 - url],
  ]);
}

/** The delimiter is the one under which the first rows show the most columns that Rubric knows. */
async function findLayout(bytes: Buffer) {
  const starts = [];
  for (const delimiter of DELIMITERS) {
    try {
      starts.push({ delimiter, records: await firstRecords(bytes, delimiter) });
    } catch (error) {
      // Under the wrong delimiter quotes can stay open. Under the right one, the full read reports it.
      if (!(error instanceof CsvError)) throw error;
    }
  }
  const named = starts.flatMap(({ delimiter, records }) =>
    records.map(({ cells }, at) => ({
      delimiter,
      skip: at + 1,
      heading: cells,
      width: cells.length,
      columns: namedColumns(cells),
    })),
  );
  const unnamed = starts.map(({ delimiter, records: [first] }) => {
    const cells = first?.cells ?? [];
    return { delimiter, skip: 0, heading: [], width: cells.length, columns: unnamedColumns(cells) };
  });
  const usable = ({ columns }: { columns: Columns }) => columns.has('url');
  return (
    named.filter(usable).sort((left, right) => right.columns.size - left.columns.size)[0] ??
    unnamed.filter(usable).sort((left, right) => right.width - left.width)[0]
  );
}

function refuseUnsound(error: unknown): never {
  if (error instanceof CsvError && error.code === 'CSV_MAX_RECORD_SIZE')
    throw refuse(
      `Row ${Number(error.records) + 1} has more than ${LONGEST_ROW.toLocaleString('en')} characters, or a quote that is never closed.`,
    );
  throw error instanceof CsvError ? refuse(`The file is not sound CSV. ${error.message}.`) : error;
}

/** `unread` lists the headings that mean nothing to Rubric. Go through all `rows` once before importing any. */
export async function readLinkTable(file: string) {
  if ((await stat(file)).size > LARGEST_FILE_MB * 2 ** 20)
    throw refuse(`The file is larger than ${LARGEST_FILE_MB} MB. Split it.`);
  const bytes = await readFile(file);
  const layout = await findLayout(bytes);
  if (!layout) {
    await firstRecords(bytes, ',').catch(refuseUnsound);
    throw refuse(
      'No column of destinations was found. Save the sheet as CSV, with the heading “URL” above them.',
    );
  }

  const used = new Set(layout.columns.values());
  const unread = layout.heading.filter((name, at) => name !== '' && !used.has(at));
  const rows = async function* (): AsyncGenerator<Row> {
    let seen = 0;
    try {
      for await (const { row, cells } of parseRecords(bytes, layout.delimiter)) {
        if (cells.some((cell) => cell.includes('\ufffd')))
          throw refuse(`Row ${row} is not UTF-8. Save the sheet as “CSV UTF-8”.`);
        if (++seen <= layout.skip) continue;
        if (seen - layout.skip > MOST_ROWS) throw tooManyRows();
        const read: Row = { row, cells: {}, overlong: cells.slice(layout.width).some(Boolean) };
        for (const [column, at] of layout.columns) {
          // Exports put an apostrophe before text that a spreadsheet would run.
          if (cells[at]) read.cells[column] = cells[at].replace(/^'(?=[=+@＝＋－＠-])/, '');
        }
        yield read;
      }
    } catch (error) {
      refuseUnsound(error);
    }
  };
  return { rows, unread };
}
