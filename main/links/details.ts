// What Rubric knows of a link beyond the base keys. A new field is one line of the table below.
import { z } from 'zod';
import { checkGiven, soundFields } from '../../common/record-fields';
import { defineFormat } from '../../common/stored-format';

const LATEST_DATE = Date.UTC(9999, 11, 31) / 1000;
const DATE_RANGE = 'A date must lie between the years 1970 and 9999.';

const text = (name: string, longest: number) => ({
  given: z
    .string()
    .trim()
    .normalize()
    .max(longest, `A ${name} can have at most ${longest.toLocaleString('en')} characters.`),
  stored: z.string().default(''),
});

/** Epoch seconds. */
const date = {
  given: z.number().min(0, DATE_RANGE).max(LATEST_DATE, DATE_RANGE).overwrite(Math.floor).nullable(),
  stored: z.number().min(0).max(LATEST_DATE).nullable().default(null),
};

/** For each field: what a user may give, and what is stored, with its default. */
const FIELDS = {
  title: text('title', 1000),
  campaign: text('campaign', 100),
  created: date,
  expires: date,
  disabled: { given: z.boolean(), stored: z.boolean().default(false) },
  /** Its row in the file that it was imported from, which keeps the links of one import in order. */
  row: { given: z.number(), stored: z.number().optional() },
};

type Column<Name extends 'given' | 'stored'> = {
  [Field in keyof typeof FIELDS]: (typeof FIELDS)[Field][Name];
};

function schemaOf<Name extends 'given' | 'stored'>(column: Name) {
  const fields = Object.entries(FIELDS).map(([name, field]) => [name, field[column]]);
  return z.object(Object.fromEntries(fields) as Column<Name>);
}

const storedSchema = schemaOf('stored');
const givenSchema = schemaOf('given').partial();

export type LinkDetails = z.output<typeof storedSchema>;

export const DEFAULT_DETAILS = storedSchema.parse({});

/** What the window and the HTTP API can set. */
export const editableLink = givenSchema
  .omit({ created: true, row: true })
  .extend({ url: z.string().optional() });

export const detailsFormat = defineFormat({ name: "The link's record of details", schema: storedSchema });

/** The details that are given, as they are stored. */
export const checkDetails = (given: Partial<LinkDetails>) => checkGiven(givenSchema, given);

/** All that is stored, unknown fields included. Text that is no JSON object counts as nothing. */
export function storedFields(json: string | undefined): object {
  try {
    return z.looseObject({}).parse(JSON.parse(json ?? '{}'));
  } catch {
    return {};
  }
}

/** Of details that cannot be read whole, the sound fields still hold, so that a disabled link stays so. */
export function readDetails(json: string | null | undefined): { details: LinkDetails; problem?: string } {
  if (!json) return { details: DEFAULT_DETAILS };
  const reading = detailsFormat.readJson(json);
  if (!reading.problem) return { details: reading.value };
  return { details: soundFields(storedSchema, storedFields(json)), problem: reading.message };
}
