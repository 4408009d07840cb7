import { decodeOrKeep } from '../../../common/link-address';
import { assignNames, missingField, requestFrom, type Fields, type Parsed } from './fields';
import { W3C_COLUMNS } from './layouts';

export const FIELDS_DIRECTIVE = '#Fields:';
const DIRECTIVE = /^#(?:Version|Software|Date|Start-Date|End-Date|Remark|Fields):/;
const DATE_AND_TIME = /^\d{4}-\d\d-\d\d[ \t]\d\d:\d\d:\d\d(?:\.\d+)?[ \t]/;

function compileColumns(list: string): (line: string) => Parsed {
  const names = list.trim().split(/\s+/);
  const columns = assignNames(names).map(([field, name]) => ({ field, at: names.indexOf(name) }));
  const dateAt = names.indexOf('date');
  const missing =
    dateAt < 0 ? 'date' : missingField((wanted) => columns.some(({ field }) => field === wanted));

  return (line) => {
    if (missing) return `The #Fields directive names no ${missing}.`;
    const hasTabs = line.includes('\t');
    const values = line.split(hasTabs ? '\t' : ' ');
    if (values.length < names.length) return 'The line is cut off.';
    const fields: Fields = {};
    for (const { field, at } of columns) fields[field] = values[at];
    // The format defines its times to be in UTC.
    fields.time = `${values[dateAt] ?? ''}T${fields.time ?? ''}Z`;
    // IIS writes a plus for a space. CloudFront, whose lines have tabs, escapes what is escaped already.
    for (const field of hasTabs ? (['agent', 'query', 'target'] as const) : [])
      fields[field] &&= fields[field].replaceAll('%25', '%');
    fields.agent &&= hasTabs ? decodeOrKeep(fields.agent) : fields.agent.replaceAll('+', ' ');
    return requestFrom(fields);
  };
}

/** Reads the W3C extended format, in which a `#Fields` directive names the columns of the lines after it. */
export function createW3cParser() {
  const usual = Object.values(W3C_COLUMNS).map(compileColumns);
  let declared: ((line: string) => Parsed) | undefined;

  return {
    /** Returns whether the line is a directive, and takes note of it. */
    takeDirective(line: string): boolean {
      if (line.startsWith(FIELDS_DIRECTIVE)) declared = compileColumns(line.slice(FIELDS_DIRECTIVE.length));
      return DIRECTIVE.test(line);
    },
    /** `undefined` for another layout. */
    parse(line: string): Parsed | undefined {
      if (declared) return declared(line);
      return DATE_AND_TIME.test(line)
        ? usual.map((parse) => parse(line)).find((parsed) => typeof parsed !== 'string')
        : undefined;
    },
  };
}
