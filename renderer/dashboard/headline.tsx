import type { Dashboard } from '../../main/visits/dashboard';
import { Figure, Figures } from '../ui/charts/figure';
import { formatNumber, formatPercent } from '../ui/format';

export function Visitors({ visitors }: Dashboard) {
  if (visitors?.total !== undefined)
    return <Figure label="Visitors" estimate value={visitors.total} before={visitors.before} />;
  const note = visitors ? 'The period is too long' : 'Not known under a filter';
  return <Figure label="Visitors" value={0} format={() => '–'} note={note} />;
}

interface HeadlineProps {
  dashboard: Dashboard;
  isSite: boolean;
  isFiltered: boolean;
}

/** Requests that are no visits lack most fields, so under a filter a zero for them would mislead. */
export function Headline({ dashboard, isSite, isFiltered }: HeadlineProps) {
  const { total, before, kinds } = dashboard;
  const ofKind = (kind: string) => kinds.find(({ name }) => name === kind)?.count ?? 0;
  const requestsIn = (period: 'count' | 'before') => kinds.reduce((sum, kind) => sum + kind[period], 0);
  const requests = requestsIn('count');
  return (
    <Figures>
      <Figure label={isSite ? 'Page views' : 'Clicks'} value={total} before={before} />
      <Visitors {...dashboard} />
      {isSite && !isFiltered && (
        <>
          <Figure label="Requests" value={requests} before={requestsIn('before')} />
          <Figure
            label="Bot share"
            value={requests && ofKind('bot') / requests}
            format={formatPercent}
            note={`${formatNumber(ofKind('bot'))} requests`}
          />
        </>
      )}
      {!isSite && (!isFiltered || ofKind('automated') > 0) && (
        <Figure
          label="Automated requests"
          value={ofKind('automated')}
          note="Bots, previews and prefetches; not clicks"
        />
      )}
    </Figures>
  );
}
