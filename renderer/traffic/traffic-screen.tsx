import { ActionIcon, Button, NativeSelect, Stack, Tooltip } from '@mantine/core';
import { IconAntennaBars5, IconChartLine, IconDownload, IconSettings, type Icon } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { lastDays, lengthOf, utcDay } from '../../common/days';
import { LONGEST_CHART_DAYS } from '../../common/traffic';
import type { PickedFile } from '../../main/api/context';
import type { IngestResult } from '../../main/traffic/files/ingest';
import type { Range } from '../../main/traffic/ranges';
import type { ListedSite } from '../../main/traffic/site-list';
import { api, queries } from '../api';
import { useWindowEvent } from '../events';
import { useScreenParams } from '../navigation';
import { RangePicker } from '../ui/charts/range-picker';
import { pickSaveFile } from '../ui/files';
import { notify } from '../ui/notices';
import { Screen } from '../ui/screen';
import { Empty, Loaded } from '../ui/states';
import { ImportDialog } from './import-dialog';
import { RANGES } from './labels';
import { ListenDialog } from './listen-dialog';
import { NginxLine, USUAL_LISTENER } from './nginx-line';
import { SettingsDialog } from './settings-dialog';
import { SiteTraffic } from './site-traffic';
import { FeedStrips, ImportStrip } from './strips';
import classes from './traffic.module.css';
import { usePace } from './use-pace';

const ROWS = 50;

const mostRecent = (sites: ListedSite[]) =>
  sites.toSorted((left, right) => (right.latest ?? '').localeCompare(left.latest ?? ''))[0];

function IconButton({ icon: Picture, label, onClick }: { icon: Icon; label: string; onClick: () => void }) {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} onClick={onClick}>
        <Picture size={18} />
      </ActionIcon>
    </Tooltip>
  );
}

/** Opens on the `site` of its parameters, if there is one. */
export function TrafficScreen() {
  const [chosen, setChosen] = useState(useScreenParams().site);
  const [range, setRange] = useState<Range>('day');
  const [dialog, setDialog] = useState<'listen' | 'settings' | PickedFile[]>();
  const [imported, setImported] = useState<IngestResult>();
  const [today] = useState(() => utcDay(Date.now()));

  const sites = useQuery(queries.traffic.sites.queryOptions({ refetchInterval: 700 }));
  const listed = sites.data ?? [];
  const site = listed.find(({ name }) => name === chosen) ?? mostRecent(listed);
  const input = { site: site?.name ?? '', range, limit: ROWS };
  const { timed, refetchInterval } = usePace();
  const report = useQuery({
    queryKey: queries.traffic.report.queryKey({ input }),
    queryFn: () => timed(api.traffic.report(input)),
    enabled: site !== undefined,
    refetchInterval,
  });

  const offer = (files: PickedFile[]) => files.length > 0 && setDialog((open) => open ?? files);
  useWindowEvent('dropped', ({ files }) => offer(files));
  const pick = useMutation({
    mutationFn: () => api.shell.pickFiles({ mode: 'open-many', title: 'Import access logs' }),
    onSuccess: offer,
  });
  const save = useMutation({
    async mutationFn() {
      const file = await pickSaveFile('Export traffic', `${input.site}-traffic.csv`);
      if (file) await api.traffic.export({ ...input, file }).then(() => notify('Exported the traffic.'));
    },
  });

  const close = () => setDialog(undefined);
  function show(name: string, result?: IngestResult) {
    const period = result?.period;
    setChosen(name);
    setImported(result);
    if (period) setRange(lastDays(Math.min(lengthOf(period), LONGEST_CHART_DAYS), period.to));
    else if (!result) setRange('day');
    close();
  }
  const choice = { sites: listed, current: site?.name, onDone: show, onClose: close };
  const importButton = <Button onClick={() => pick.mutate()}>Import logs…</Button>;

  return (
    <Screen
      title="Traffic"
      fill
      views={
        site && (
          <NativeSelect
            size="xs"
            maw={160}
            aria-label="Site on show"
            data={listed.map(({ name }) => name)}
            value={site.name}
            onChange={({ currentTarget }) => setChosen(currentTarget.value)}
          />
        )
      }
      actions={
        site && (
          <>
            <RangePicker
              presets={RANGES}
              value={range}
              period={report.data?.period ?? lastDays(1, today)}
              onChange={setRange}
            />
            <ActionIcon.Group>
              <IconButton icon={IconDownload} label="Export as CSV" onClick={() => save.mutate()} />
              <IconButton
                icon={IconAntennaBars5}
                label="Listen for syslog"
                onClick={() => setDialog('listen')}
              />
              <IconButton icon={IconSettings} label="Site settings" onClick={() => setDialog('settings')} />
            </ActionIcon.Group>
            {importButton}
          </>
        )
      }
    >
      <FeedStrips />
      {imported && <ImportStrip result={imported} onClose={() => setImported(undefined)} />}
      <div className={classes.body} tabIndex={0}>
        <Loaded query={sites}>
          {() =>
            site ? (
              <SiteTraffic key={site.name} site={site} range={range} report={report} onRange={setRange} />
            ) : (
              <Empty
                icon={IconChartLine}
                title="No traffic yet"
                actions={
                  <>
                    {importButton}
                    <Button variant="default" onClick={() => setDialog('listen')}>
                      Listen for syslog…
                    </Button>
                  </>
                }
              >
                <Stack gap="sm">
                  Drop access logs here, plain or gzip. To watch requests as they happen, listen for syslog
                  and add this line to nginx:
                  <NginxLine {...USUAL_LISTENER} />
                </Stack>
              </Empty>
            )
          }
        </Loaded>
      </div>
      {Array.isArray(dialog) && <ImportDialog files={dialog} {...choice} />}
      {dialog === 'listen' && <ListenDialog {...choice} />}
      {dialog === 'settings' && site && <SettingsDialog site={site} onClose={close} />}
    </Screen>
  );
}
