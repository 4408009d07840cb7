import { Badge, Button, NativeSelect, Text, TextInput } from '@mantine/core';
import { useDebouncedValue, useHotkeys } from '@mantine/hooks';
import { IconCopy, IconLink, IconSearch } from '@tabler/icons-react';
import { useRef, type ReactNode } from 'react';
import { counted } from '../../common/counted';
import { api, queries, type Outputs } from '../api';
import { navigate } from '../navigation';
import { confirm } from '../ui/confirm';
import { formatDate, formatNumber } from '../ui/format';
import { JobStatus, useJob } from '../ui/job';
import { Empty, Loaded } from '../ui/states';
import { usePages } from '../ui/use-pages';
import { VirtualTable, type Column } from '../ui/virtual-table';
import { CampaignChoice, OwnerChoice, useOwners } from './choices';
import classes from './links.module.css';
import { NO_FILTER, useListView, type ListView } from './list-view';
import { copyShortUrl } from './short-url';

type Row = Outputs['links']['list']['items'][number];

const REFRESH_MS = 3000;

const ORDERS: { value: ListView['sort']; label: string }[] = [
  { value: 'newest', label: 'Newest first' },
  { value: 'clicks', label: 'Most clicks first' },
  { value: 'code', label: 'By code' },
];

export function StatusBadge({ status }: Pick<Row, 'status'>) {
  return status === 'active' ? null : (
    <Badge flex="none" tt="capitalize">
      {status}
    </Badge>
  );
}

const COPY_ICON = <IconCopy size={14} />;

const dimmed = (text: ReactNode) => <span className={classes.dimmed}>{text}</span>;

// Every row in view is drawn again at each step of a scroll, so the cells are plain elements.
const COLUMNS: Column<Row>[] = [
  {
    title: 'Short link',
    width: '2fr',
    cell: ({ code, status }) => (
      <div className={classes.code}>
        <span className={classes.line}>/{code}</span>
        <button
          className={classes.copy}
          tabIndex={-1}
          aria-label={`Copy /${code}`}
          onClick={() => copyShortUrl(code)}
        >
          {COPY_ICON}
        </button>
        <StatusBadge status={status} />
      </div>
    ),
  },
  {
    title: 'Destination',
    width: '4fr',
    cell: ({ title, url }) => (
      <>
        <div className={classes.line}>{title || url}</div>
        {title && <div className={classes.address}>{url}</div>}
      </>
    ),
  },
  { title: 'Campaign', width: '1.5fr', cell: ({ campaign }) => dimmed(campaign) },
  { title: 'Owner', width: '1.5fr', cell: ({ owner }) => dimmed(owner) },
  { title: 'Created', width: '92px', cell: ({ created }) => dimmed(created !== null && formatDate(created)) },
  { title: 'Clicks', width: '72px', numeric: true, cell: ({ visits }) => formatNumber(visits) },
];

const WITHOUT_OWNER = COLUMNS.filter(({ title }) => title !== 'Owner');

/** The rows of one view. Another view starts afresh, at the top. */
function Matches({ view, firstSteps }: { view: ListView; firstSteps: ReactNode }) {
  const pages = usePages((range) =>
    queries.links.list.queryOptions({
      input: { ...view, ...range },
      refetchInterval: REFRESH_MS,
      gcTime: 10_000,
    }),
  );
  const columns = useOwners().length > 0 ? COLUMNS : WITHOUT_OWNER;
  const deletion = useJob(api.links.removeAll);
  const filtered = Boolean(view.search || view.campaign || view.owner);

  async function deleteAll(total: number) {
    const action = `Delete ${counted(total, 'link')}`;
    const body = 'They stop redirecting, and their statistics are deleted. This cannot be undone.';
    if (await confirm({ title: `${action}?`, body, action })) deletion.mutate(view);
  }

  const nothing = filtered ? (
    <Empty
      icon={IconSearch}
      title="No link matches"
      actions={
        <Button variant="default" onClick={() => useListView.setState(NO_FILTER)}>
          Show all links
        </Button>
      }
    />
  ) : (
    <Empty icon={IconLink} title="No short links yet" actions={firstSteps}>
      Shorten one address, or drop a CSV file here: a spreadsheet of destinations, or an export from Bitly,
      Shlink, YOURLS or Dub.
    </Empty>
  );

  return (
    <Loaded query={pages.first}>
      {({ total }) =>
        total === 0 ? (
          nothing
        ) : (
          <>
            <VirtualTable
              label="Links"
              columns={columns}
              count={total}
              rowHeight={48}
              rowAt={pages.rowAt}
              onView={pages.onView}
              onOpen={({ code }) => navigate('links', { code })}
            />
            <div className={classes.footer}>
              <Text size="xs" c="dimmed" role="status">
                {counted(total, 'link')}
              </Text>
              <JobStatus job={deletion} />
              {filtered && !deletion.isPending && (
                <Button
                  variant="subtle"
                  color="gray"
                  size="compact-xs"
                  fz="xs"
                  onClick={() => void deleteAll(total)}
                >
                  Delete these…
                </Button>
              )}
            </div>
          </>
        )
      }
    </Loaded>
  );
}

export function LinkList({ firstSteps }: { firstSteps: ReactNode }) {
  const view = useListView();
  const [search] = useDebouncedValue(view.search, 120);
  const searchField = useRef<HTMLInputElement>(null);
  useHotkeys([['mod+F', () => searchField.current?.select()]], []);
  const shown = { ...view, search };

  return (
    <>
      <div className={classes.filters}>
        <TextInput
          ref={searchField}
          type="search"
          size="xs"
          flex={1}
          maw={360}
          aria-label="Search links"
          placeholder="Search codes, titles and destinations"
          leftSection={<IconSearch size={14} />}
          value={view.search}
          onChange={({ currentTarget }) => useListView.setState({ search: currentTarget.value })}
        />
        <CampaignChoice value={view.campaign} onChange={(campaign) => useListView.setState({ campaign })} />
        <OwnerChoice
          size="xs"
          maw={200}
          aria-label="Owner"
          none="All owners"
          value={view.owner}
          onChange={(owner) => useListView.setState({ owner })}
        />
        <NativeSelect
          size="xs"
          ml="auto"
          aria-label="Order"
          data={ORDERS}
          value={view.sort}
          onChange={({ currentTarget }) =>
            useListView.setState({ sort: currentTarget.value as ListView['sort'] })
          }
        />
      </div>
      <Matches key={JSON.stringify(shown)} view={shown} firstSteps={firstSteps} />
    </>
  );
}
