import { Anchor, Divider, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { counted } from '../../../common/counted';
import { codeOf, queries } from '../../api';
import { navigate, useScreenParams } from '../../navigation';
import { labelsOf } from '../../traffic/labels';

const TimeChart = lazy(async () => ({ default: (await import('../../ui/charts/time-chart')).TimeChart }));

/** How readers have taken the open article. One that they have never seen shows nothing. */
export function Engagement({ published }: { published: boolean }) {
  const { id = '' } = useScreenParams();
  const { data, error } = useQuery(
    queries.site.engagement.queryOptions({ input: { id }, refetchInterval: 5000 }),
  );
  if (!published && !(data && data.views + data.likes + data.comments + data.waiting > 0)) return null;

  return (
    <Stack component="section" aria-label="Readers" gap={6}>
      <Divider my={4} />
      <Text fw={500}>Readers</Text>
      {error && (
        <Text c="dimmed">
          {codeOf(error) === 'offline' ? 'The counts come back when Redis does.' : error.message}
        </Text>
      )}
      {data && !error && (
        <>
          <Group gap="0 12px">
            <Text>{counted(data.views, 'view')}</Text>
            <Text>{counted(data.likes, 'like')}</Text>
            <Anchor
              component="button"
              size="sm"
              c="inherit"
              underline="always"
              onClick={() => navigate('comments', { article: id })}
            >
              {counted(data.comments, 'comment')}
              {data.waiting > 0 && `, ${data.waiting.toLocaleString()} waiting`}
            </Anchor>
          </Group>
          {data.series.total === 0 ? (
            <Text c="dimmed">No views in the last 30 days.</Text>
          ) : (
            <Suspense>
              <TimeChart
                name="Views of this article"
                labels={labelsOf(data.series, data.series.timeZone)}
                series={[{ name: 'Views per day', values: data.series.views, role: 'main' }]}
                timeZone={data.series.timeZone}
                height={180}
              />
            </Suspense>
          )}
        </>
      )}
    </Stack>
  );
}
