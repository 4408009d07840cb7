import { Button, CloseButton, Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { byteSize } from '../../../common/byte-size';
import { counted } from '../../../common/counted';
import type { Pattern } from '../../../main/keyspace/schema/pattern';
import { navigate } from '../../navigation';
import { formatPercent } from '../../ui/format';
import { KeyLink } from '../key-link';
import classes from '../keyspace.module.css';
import { PatternName } from './pattern-name';

function Facts({ title, rows }: { title: string; rows: [ReactNode, string?][] }) {
  if (rows.length === 0) return null;
  return (
    <Stack gap={4}>
      <Title order={3}>{title}</Title>
      {rows.map(([subject, figure], index) => (
        <Group key={index} justify="space-between" align="baseline" wrap="nowrap">
          {subject}
          <Text size="xs" c="dimmed" flex="none">
            {figure}
          </Text>
        </Group>
      ))}
    </Stack>
  );
}

export function PatternDetails({ pattern: details, onClose }: { pattern: Pattern; onClose: () => void }) {
  const { pattern, type, count, bytes, expiring, description, fields, largest, pointsAt } = details;
  return (
    <Stack component="section" aria-label="Pattern" className={classes.details}>
      <Group justify="space-between" wrap="nowrap" align="baseline">
        <Title order={2}>
          <PatternName pattern={pattern} />
        </Title>
        <CloseButton aria-label="Close the pattern" size="sm" onClick={onClose} />
      </Group>
      <Text c="dimmed">
        {description
          ?.split('`')
          .map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece)) ??
          'Not one of Rubric’s. Inferred from the names of its keys.'}
      </Text>
      <Text>
        {counted(count, `${type} key`)}
        {bytes !== null && `, ${byteSize(bytes / count)} each on average`}. {formatPercent(expiring / count)}{' '}
        have an expiry.
      </Text>
      <Button
        variant="default"
        flex="none"
        onClick={() => navigate('keyspace', { view: 'keys', filter: pattern, type, exact: 'yes' })}
      >
        Browse these keys
      </Button>
      <Facts title="Points at" rows={pointsAt.map((target) => [<PatternName pattern={target} />])} />
      <Facts
        title={bytes === null ? 'Examples' : 'Largest keys'}
        rows={largest.map((key) => [<KeyLink name={key.name} />, bytes === null ? '' : byteSize(key.bytes)])}
      />
      {fields && (
        <Facts
          title={
            fields.sampled < count ? `Fields (estimate from ${counted(fields.sampled, 'key')})` : 'Fields'
          }
          rows={fields.common.map((field) => [
            <span className={classes.name}>{field.name}</span>,
            formatPercent(field.count / fields.sampled),
          ])}
        />
      )}
      {fields?.more && <Text c="dimmed">There are more fields than these.</Text>}
    </Stack>
  );
}
