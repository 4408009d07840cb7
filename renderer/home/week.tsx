import { Stack } from '@mantine/core';
import { skipToken, useQuery } from '@tanstack/react-query';
import { FIELD_LABELS } from '../../common/visit-labels';
import type { Selection, VisitField } from '../../common/visits';
import { queries } from '../api';
import { FieldTable } from '../dashboard/field-table';
import { Visitors } from '../dashboard/headline';
import { Notes } from '../dashboard/notes';
import { OverTime } from '../dashboard/over-time';
import { setRange, setSelection, toggledRow, type Subject } from '../dashboard/view';
import { navigate } from '../navigation';
import { firstSite } from '../traffic/first-site';
import { Figure, Figures } from '../ui/charts/figure';
import { Quiet, Summary } from './summary';

const refetchInterval = 5000;
const SHOWN_ROWS = 5;
/** More rows than are shown, since a post that has moved may reach the top only with all its addresses. */
const WEEK = { range: 'week', limit: 50 } as const;

/** Opens a dashboard on the week, and on the row that was clicked. */
function open(subject: Subject, selection: Selection = {}) {
  setRange(subject, 'week');
  setSelection(subject, selection);
  if (subject.site === undefined) navigate('links', { view: 'analytics' });
  else navigate('traffic', { site: subject.site });
}

/** The last seven days of the blog and of the links, as four boxes of the home screen. */
export function Week() {
  const sites = useQuery(queries.visits.sites.queryOptions({ refetchInterval }));
  const site = firstSite(sites.data ?? [])?.name;
  const input = site === undefined ? skipToken : { ...WEEK, site };
  const views = useQuery(queries.visits.dashboard.queryOptions({ input, refetchInterval }));
  const clicks = useQuery(queries.visits.dashboard.queryOptions({ input: WEEK, refetchInterval }));

  const top = (subject: Subject, field: VisitField) => (
    <Summary
      title={`Top ${FIELD_LABELS[field].many.toLowerCase()} this week`}
      more={[`All ${FIELD_LABELS[field].many.toLowerCase()}`, () => open(subject)]}
      query={field === 'link' ? clicks : views}
    >
      {(dashboard) => (
        <FieldTable
          dashboard={{
            ...dashboard,
            before: 0,
            breakdowns: {
              ...dashboard.breakdowns,
              [field]: dashboard.breakdowns[field].slice(0, SHOWN_ROWS),
            },
          }}
          field={field}
          unit={field === 'link' ? 'Clicks' : 'Views'}
          onChoose={(row) => open(subject, toggledRow({}, field, row))}
        />
      )}
    </Summary>
  );

  return (
    <>
      <div style={{ gridColumn: '1 / -1' }}>
        {site === undefined ? (
          <Summary title="The last 7 days" more={['All traffic', () => navigate('traffic')]} query={sites}>
            {() => <Quiet>Views appear here once the site is served, or a log is imported.</Quiet>}
          </Summary>
        ) : (
          <Summary
            title={`The last 7 days of ${site}`}
            more={['All traffic', () => open({ site })]}
            query={views}
          >
            {(dashboard) => (
              <Stack gap="xs">
                <Notes {...dashboard} />
                <Figures>
                  <Figure label="Page views" value={dashboard.total} before={dashboard.before} />
                  <Visitors {...dashboard} />
                  {clicks.data && (
                    <Figure label="Clicks on links" value={clicks.data.total} before={clicks.data.before} />
                  )}
                </Figures>
                <OverTime dashboard={dashboard} unit="Views" height={190} />
              </Stack>
            )}
          </Summary>
        )}
      </div>
      {site !== undefined && top({ site }, 'page')}
      {site !== undefined && top({ site }, 'source')}
      {top({}, 'link')}
    </>
  );
}
