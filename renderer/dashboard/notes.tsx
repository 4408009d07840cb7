import { Group, Text } from '@mantine/core';
import { IconCloudOff, IconInfoCircle } from '@tabler/icons-react';
import { useEffect, useState } from 'react';
import { nowInSeconds } from '../../common/days';
import { formatDateTime } from '../ui/format';

const relative = new Intl.RelativeTimeFormat();

function ageOf(seconds: number): string {
  if (seconds < 60) return 'less than a minute ago';
  if (seconds < 3600) return relative.format(-Math.floor(seconds / 60), 'minute');
  if (seconds < 2 * 86_400) return relative.format(-Math.floor(seconds / 3600), 'hour');
  return relative.format(-Math.floor(seconds / 86_400), 'day');
}

function Age({ cachedAt }: { cachedAt: number }) {
  const [now, setNow] = useState(nowInSeconds);
  useEffect(() => {
    const timer = setInterval(() => setNow(nowInSeconds()), 10_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <Group gap={6} wrap="nowrap" c="var(--warning)">
      <IconCloudOff size={15} aria-hidden />
      <Text>
        Offline. These figures were read {ageOf(now - cachedAt)}, on {formatDateTime(cachedAt)}.
      </Text>
    </Group>
  );
}

/** How old some figures are, and what they leave out. */
export function Notes({ cachedAt, notes = [] }: { cachedAt?: number; notes?: string[] }) {
  if (cachedAt === undefined && notes.length === 0) return null;
  return (
    <div>
      {cachedAt !== undefined && <Age cachedAt={cachedAt} />}
      {notes.map((note) => (
        <Group key={note} gap={6} wrap="nowrap" c="dimmed">
          <IconInfoCircle size={15} aria-hidden />
          <Text>{note}</Text>
        </Group>
      ))}
    </div>
  );
}
