import { create } from 'zustand';
import { describeSelection } from '../../common/visit-labels';
import type { Selection, VisitField } from '../../common/visits';
import type { Range } from '../../main/traffic/ranges';
import type { TitledShare } from '../../main/visits/dashboard';

/** What the user has chosen to see. It stays while they go to another screen and back. */
interface Views {
  ranges: { views: Range; clicks: Range };
  /** Without one, each site has its own. */
  timeZone?: string;
  /** By `nameOf`, since one site's pages mean nothing on another. */
  selections: Partial<Record<string, Selection>>;
}

/** A site's views, one link's clicks, or with neither the clicks on all links. */
export interface Subject {
  site?: string;
  code?: string;
}

const useViews = create<Views>(() => ({ ranges: { views: 'day', clicks: 'month' }, selections: {} }));

const kindOf = ({ site }: Subject) => (site === undefined ? 'clicks' : 'views');
const nameOf = ({ site, code }: Subject) => JSON.stringify([site, code]);

export const setRange = (subject: Subject, range: Range) =>
  useViews.setState(({ ranges }) => ({ ranges: { ...ranges, [kindOf(subject)]: range } }));

export const setTimeZone = (timeZone: string | undefined) => useViews.setState({ timeZone });

export const setSelection = (subject: Subject, selection: Selection) =>
  useViews.setState(({ selections }) => ({ selections: { ...selections, [nameOf(subject)]: selection } }));

/** Adds a value to a field's condition, or takes it out if it is there. */
export function toggled(selection: Selection, field: VisitField, name: string): Selection {
  const { [field]: values = [], ...others } = selection.filter ?? {};
  const next = values.includes(name) ? values.filter((value) => value !== name) : [...values, name];
  return { ...selection, filter: next.length > 0 ? { ...others, [field]: next } : others };
}

export const isChosen = ({ filter, article }: Selection, field: VisitField, row: TitledShare) =>
  filter?.[field]?.includes(row.name) === true || (row.isJoined === true && row.articleId === article?.id);

/** The same for a row of a table. One that adds up several addresses stands for its article. */
export function toggledRow(selection: Selection, field: VisitField, row: TitledShare): Selection {
  const { name, articleId: id, title = '', isJoined } = row;
  if (!isJoined || id === undefined) return toggled(selection, field, name);
  return { ...selection, article: selection.article?.id === id ? undefined : { id, title } };
}

export function useView(subject: Subject) {
  const { ranges, timeZone, selections } = useViews();
  const { site, code } = subject;
  const range = ranges[kindOf(subject)];
  const selection = selections[nameOf(subject)] ?? {};
  const filter = code === undefined ? selection.filter : { ...selection.filter, link: [code] };
  return {
    subject,
    selection,
    isFiltered: describeSelection(selection).length > 0,
    /** Every figure and every export of a dashboard comes from this. */
    query: { ...selection, site, range, timeZone, filter },
    select: (next: Selection) => setSelection(subject, next),
    toggle: (field: VisitField, name: string) => setSelection(subject, toggled(selection, field, name)),
  };
}

export type View = ReturnType<typeof useView>;
