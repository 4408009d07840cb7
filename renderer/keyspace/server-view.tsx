import { Stack, Table, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { byteSize } from '../../common/byte-size';
import { queries, type Outputs } from '../api';
import { useScreenParams } from '../navigation';
import { Figure, Figures } from '../ui/charts/figure';
import { formatDateTime, formatNumber, formatPercent } from '../ui/format';
import { Panel } from '../ui/screen';
import { Loaded } from '../ui/states';
import classes from './keyspace.module.css';
import { ServerWarnings } from './server-warnings';

const REFRESH_MS = 2000;
/** These facts stand large at the top. */
const FIGURES = ['Memory', 'Keys', 'Operations a second', 'Clients'];

function SlowLog({ commands }: { commands: Outputs['keyspace']['slowLog'] }) {
  if (!commands) return <Text c="dimmed">This server withholds its slow log.</Text>;
  if (commands.length === 0) return <Text c="dimmed">No command has been slow.</Text>;
  return (
    <Table fz="sm" layout="fixed" borderColor="var(--line)" tabularNums>
      <Table.Thead c="dimmed" fz="xs">
        <Table.Tr>
          <Table.Th w={180}>When</Table.Th>
          <Table.Th w={100} ta="right">
            Took
          </Table.Th>
          <Table.Th>Command</Table.Th>
          <Table.Th w={160}>Client</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {commands.map(({ at, milliseconds, command, client }, index) => (
          <Table.Tr key={index}>
            <Table.Td>{formatDateTime(at)}</Table.Td>
            <Table.Td ta="right">{formatNumber(Math.round(milliseconds * 10) / 10)} ms</Table.Td>
            <Table.Td className={classes.name}>{command}</Table.Td>
            <Table.Td>{client}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function ServerView() {
  const live = { enabled: useScreenParams().view === 'server', refetchInterval: REFRESH_MS };
  const health = useQuery(queries.keyspace.health.queryOptions(live));
  const slowLog = useQuery(queries.keyspace.slowLog.queryOptions(live));

  return (
    <Loaded query={health}>
      {({ keys, usedBytes, limitBytes, operationsPerSecond, clients, warnings, facts }) => (
        <Stack className={classes.padded} tabIndex={0}>
          <Figures>
            {usedBytes !== null && (
              <Figure
                label="Memory"
                value={usedBytes}
                format={byteSize}
                note={
                  limitBytes
                    ? `${formatPercent(usedBytes / limitBytes)} of ${byteSize(limitBytes)}`
                    : 'No limit'
                }
              />
            )}
            <Figure label="Keys" value={keys} />
            {operationsPerSecond !== null && (
              <Figure label="Operations a second" value={operationsPerSecond} />
            )}
            {clients !== null && <Figure label="Clients" value={clients} />}
          </Figures>
          <Panel title="Durability">
            <ServerWarnings warnings={warnings} />
            {warnings.length === 0 && (
              <Text c="dimmed">None of the settings that this server shows puts its data at risk.</Text>
            )}
          </Panel>
          <Panel title="Details">
            <dl className={classes.facts}>
              {facts
                .filter(([label]) => !FIGURES.includes(label))
                .map(([label, value]) => (
                  <div key={label}>
                    <Text component="dt" c="dimmed">
                      {label}
                    </Text>
                    <Text component="dd">{value}</Text>
                  </div>
                ))}
            </dl>
          </Panel>
          <Panel title="Slow log">
            <Loaded query={slowLog}>{(commands) => <SlowLog commands={commands} />}</Loaded>
          </Panel>
        </Stack>
      )}
    </Loaded>
  );
}
