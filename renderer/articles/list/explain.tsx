import { Button, Code, Drawer, Group, Stack, Text, Title } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { counted } from '../../../common/counted';
import { queries, type Outputs } from '../../api';
import { formatNumber } from '../../ui/format';
import { Loaded } from '../../ui/states';
import { useList } from './list-state';

function Step({ title, step }: { title: string; step: Outputs['articles']['explain']['page'] }) {
  return (
    <div>
      <Group justify="space-between" mb={6}>
        <Title order={3}>{title}</Title>
        <Text c="dimmed">{formatNumber(Number(step.milliseconds.toPrecision(2)))} ms</Text>
      </Group>
      <Code block style={{ whiteSpace: 'pre-wrap' }}>
        {step.commands.join('\n')}
      </Code>
    </div>
  );
}

function Explanation() {
  const query = useList((state) => state.query);
  const explanation = useQuery(queries.articles.explain.queryOptions({ input: query, gcTime: 0 }));
  return (
    <Loaded query={explanation}>
      {({ plan, description, page, count, total }) => (
        <Stack>
          <Text>
            <b>Plan: {plan}.</b> {description}
          </Text>
          <Step title="The first 20" step={page} />
          {count && <Step title={`The total: ${counted(total, 'match', 'matches')}`} step={count} />}
        </Stack>
      )}
    </Loaded>
  );
}

export function Explain() {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="subtle" color="gray" size="compact-sm" fw={400} onClick={open}>
        Explain
      </Button>
      <Drawer opened={opened} onClose={close} size="lg" title="How Redis answers this query">
        <Explanation />
      </Drawer>
    </>
  );
}
