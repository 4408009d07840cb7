import { FIELD_LABELS, valueLabel } from '../../common/visit-labels';
import type { VisitField } from '../../common/visits';
import type { Dashboard, TitledShare } from '../../main/visits/dashboard';
import { navigate } from '../navigation';
import { Breakdown, type RowLink } from '../ui/charts/breakdown';

interface FieldTableProps {
  dashboard: Dashboard;
  field: VisitField;
  unit: string;
  folded?: number;
  chosen?: string[];
  onChoose: (row: TitledShare) => void;
}

function linkOf({ name, title, articleId }: TitledShare): RowLink | undefined {
  if (title === undefined) return undefined;
  return articleId === undefined
    ? { label: `Open /${name}`, open: () => navigate('links', { code: name }) }
    : { label: `Performance of ${title}`, open: () => navigate('traffic', { article: articleId }) };
}

/** One breakdown of a dashboard. Articles and links show by title, and lead to their own screens. */
export function FieldTable({ dashboard, field, unit, folded, chosen, onChoose }: FieldTableProps) {
  return (
    <Breakdown
      headings={[FIELD_LABELS[field].one, unit]}
      rows={dashboard.breakdowns[field]}
      total={dashboard.total}
      compares={dashboard.before > 0}
      folded={folded}
      label={({ name, title }) => title || valueLabel(field, name)}
      detail={({ name, title }) => (title ? valueLabel(field, name) : undefined)}
      link={linkOf}
      chosen={chosen}
      onChoose={onChoose}
    />
  );
}
