import { Drawer, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { queries, type Inputs } from '../api';
import { Figure, Figures } from '../ui/charts/figure';
import { TimeChart } from '../ui/charts/time-chart';
import { Loaded } from '../ui/states';
import { labelsOf, readablePath } from './labels';
import { useFocusReturn } from './use-focus-return';
import { poll } from './use-pace';

const rate = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });

/** One page's own rate. */
export function PageDrawer({ page, onClose }: { page: Inputs['traffic']['page']; onClose: () => void }) {
  useFocusReturn();
  const series = useQuery(queries.traffic.page.queryOptions({ input: page, refetchInterval: poll }));
  return (
    <Drawer
      opened
      size="lg"
      title={readablePath(page.path)}
      styles={{ title: { fontWeight: 600, overflowWrap: 'anywhere' } }}
      onClose={onClose}
    >
      <Loaded query={series}>
        {({ total, before, views, timeZone, ...axis }) => (
          <Stack>
            <Figures>
              <Figure label="Page views" value={total} before={before} />
              <Figure
                label={`Views per ${axis.grain}`}
                value={total / views.length}
                format={(value) => rate.format(value)}
                note="On average"
              />
            </Figures>
            <TimeChart
              name="Views of this page"
              labels={labelsOf(axis, timeZone)}
              series={[{ name: `Views per ${axis.grain}`, values: views, role: 'main' }]}
              timeZone={timeZone}
              height={300}
            />
          </Stack>
        )}
      </Loaded>
    </Drawer>
  );
}
