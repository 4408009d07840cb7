import { Group, SegmentedControl, Text } from '@mantine/core';
import { useDebouncedValue, useElementSize } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { SettingChanges } from '../../common/site-settings';
import { queries } from '../api';
import { Loaded } from '../ui/states';
import classes from './site-screen.module.css';

const WIDTHS = { Desktop: 1200, Phone: 390 };
const PAGES = [
  { value: 'front', label: 'Front page' },
  { value: 'post', label: 'Post' },
] as const;
const TYPING_PAUSE_MS = 200;

/** The site's own page, shrunk to fit. An empty `sandbox` lets it run no script, send no form and open nothing. */
export function SitePreview({ changes }: { changes: SettingChanges }) {
  const [page, setPage] = useState<(typeof PAGES)[number]['value']>('front');
  const [device, setDevice] = useState<keyof typeof WIDTHS>('Desktop');
  const [settled] = useDebouncedValue(changes, TYPING_PAUSE_MS);
  const preview = useQuery(
    queries.site.previewSettings.queryOptions({
      input: { changes: settled, page },
      gcTime: 0,
      placeholderData: keepPreviousData,
    }),
  );
  const { ref, width, height } = useElementSize();
  const scale = Math.min(1, width / WIDTHS[device]) || 1;
  const size = {
    width: device === 'Desktop' ? width / scale : WIDTHS[device],
    height: height / scale,
    scale: String(scale),
  };

  return (
    <section className={classes.preview} aria-label="Preview">
      <Group gap="xs">
        <SegmentedControl
          size="xs"
          aria-label="Page to preview"
          data={[...PAGES]}
          value={page}
          onChange={setPage}
        />
        <Text size="xs" c="dimmed" mx="auto">
          {Object.keys(changes).length > 0 && 'Readers see this once you save.'}
        </Text>
        <SegmentedControl
          size="xs"
          aria-label="Width"
          data={['Desktop', 'Phone']}
          value={device}
          onChange={setDevice}
        />
      </Group>
      <div ref={ref} className={classes.stage} data-device={device}>
        <Loaded query={preview}>
          {(html) => <iframe title="Preview of the site" sandbox="" srcDoc={html} style={size} />}
        </Loaded>
      </div>
    </section>
  );
}
