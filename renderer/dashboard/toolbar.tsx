import { Button, Group, Menu, NativeSelect, Popover } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconDownload, IconFilter } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { lastDays, utcDay } from '../../common/days';
import type { Range } from '../../main/traffic/ranges';
import type { Dashboard } from '../../main/visits/dashboard';
import { api } from '../api';
import { notify } from '../notices';
import { RangePicker } from '../ui/charts/range-picker';
import { pickSaveFile } from '../ui/files';
import { TIME_ZONES } from '../ui/format';
import { Chips } from './chips';
import classes from './dashboard.module.css';
import { FilterForm } from './filter-form';
import { setRange, setTimeZone, type View } from './view';

const DAYS = {
  today: 'Today',
  week: 'Last 7 days',
  month: 'Last 30 days',
  quarter: 'Last 90 days',
  year: 'Last 365 days',
};
const HOURS_AND_DAYS = { hour: 'Last hour', day: 'Last 24 hours', ...DAYS };

export interface Export {
  label: string;
  /** `name` is a file's name without its extension. */
  save: (name: string, dashboard: Dashboard) => unknown;
}

/** An export that writes one file. */
export const fileExport = (
  label: string,
  extension: string,
  write: (file: string, dashboard: Dashboard) => Promise<unknown>,
): Export => ({
  label,
  async save(name, dashboard) {
    const file = await pickSaveFile(
      `Save the ${label.replace(/^./, (first) => first.toLowerCase())}`,
      `${name}.${extension}`,
    );
    if (file) await write(file, dashboard).then(() => notify('Saved the file.'));
  },
});

interface ToolbarProps {
  view: View;
  dashboard?: Dashboard;
  exports: Export[];
}

function ExportMenu({ view: { subject, query }, dashboard, exports }: ToolbarProps) {
  const report = fileExport('Report as HTML', 'html', (file) => api.visits.saveReport({ ...query, file }));
  const saving = useMutation({
    async mutationFn({ save }: Export) {
      if (!dashboard) return;
      const { from, to } = dashboard.period;
      await save(`${subject.site ?? subject.code ?? 'links'} ${from} to ${to}`, dashboard);
    },
  });
  return (
    <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button variant="default" disabled={!dashboard} leftSection={<IconDownload size={14} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {[report, ...exports].map((choice) => (
          <Menu.Item key={choice.label} onClick={() => saving.mutate(choice)}>
            {choice.label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

function TimeZoneChoice({ chosen, shown }: { chosen?: string; shown?: string }) {
  const own = { value: '', label: chosen || !shown ? "The site's time zone" : `${shown} (the site's)` };
  return (
    <NativeSelect
      size="xs"
      w={170}
      aria-label="Time zone on show"
      value={chosen ?? ''}
      data={[own, ...TIME_ZONES]}
      onChange={({ currentTarget }) => setTimeZone(currentTarget.value || undefined)}
    />
  );
}

/** Stays in view, so that a click far down the screen shows what it has filtered by. */
export function Toolbar({ view, dashboard, exports }: ToolbarProps) {
  const { subject, query } = view;
  const [today] = useState(() => utcDay(Date.now()));
  const [isAdding, setAdding] = useState(false);
  const filterButton = useRef<HTMLButtonElement>(null);
  const focusFilterButton = () => filterButton.current?.focus();
  function startAdding() {
    if (document.querySelector('[role=dialog]')) return;
    focusFilterButton();
    setAdding(true);
  }
  useHotkeys([['F', startAdding]]);

  return (
    <div className={classes.toolbar}>
      <Group gap={6} flex={1}>
        <RangePicker<string>
          presets={subject.site === undefined ? DAYS : HOURS_AND_DAYS}
          value={query.range}
          period={dashboard?.period ?? lastDays(1, today)}
          onChange={(range) => setRange(subject, range as Range)}
        />
        <TimeZoneChoice chosen={query.timeZone} shown={dashboard?.timeZone} />
        <Popover
          opened={isAdding}
          onChange={setAdding}
          trapFocus
          returnFocus
          width={340}
          position="bottom-start"
          shadow="md"
        >
          <Popover.Target>
            <Button
              ref={filterButton}
              variant="default"
              title="Filter (F)"
              aria-keyshortcuts="F"
              leftSection={<IconFilter size={14} />}
              onClick={() => setAdding(!isAdding)}
            >
              Filter
            </Button>
          </Popover.Target>
          <Popover.Dropdown>
            <FilterForm view={view} onDone={() => setAdding(false)} />
          </Popover.Dropdown>
        </Popover>
        <Chips view={view} pages={dashboard?.breakdowns.page} onRemoved={focusFilterButton} />
      </Group>
      <ExportMenu view={view} dashboard={dashboard} exports={exports} />
    </div>
  );
}
