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

/** The fields that a site's views have, or without a site those of clicks. */
export const fieldsOfVisits = (site: string | undefined): VisitField[] =>
  VISIT_FIELDS.filter((field) =>
    site === undefined ? field !== 'page' : field !== 'link' && field !== 'rule',
  );

/** Narrows visits to the pages of some articles, or to the links that lead there. */
export interface ArticleSelection {
  /** A tag expression. */
  tags?: string;
  author?: string;
  /** One article. Its title is only for showing. */
  article?: { id: string; title: string };
}

/** Everything that visits can be filtered by. A visit must pass all of it. */
export interface Selection extends ArticleSelection {
  filter?: VisitFilter;
}
