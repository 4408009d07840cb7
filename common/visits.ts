/** What visits can be filtered and broken down by. `referrer` is the referring host as it was, whatever the source. */
export const VISIT_FIELDS = [
  'page',
  'link',
  'source',
  'medium',
  'campaign',
  'referrer',
  'country',
  'browser',
  'device',
  'rule',
] as const;

export type VisitField = (typeof VISIT_FIELDS)[number];

/** A visit passes if, for each field that is named, it has one of the values. With no values, none passes. */
export type VisitFilter = Partial<Record<VisitField, string[]>>;

/** The medium, campaign or rule of a visit that has none. */
export const NONE = '(none)';

/** The source of a visit that came from another page of the same site. */
export const INTERNAL = 'Internal';

/** What stands for the code of a link that was deleted. */
export const DELETED_LINK = '(deleted)';
