import { ActionIcon, Button, Flex, Group, Modal, NavLink, ScrollArea, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconHistory } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ArticleFields } from '../../../common/article';
import { queries } from '../../api';
import { confirm } from '../../ui/confirm';
import { formatDateTime } from '../../ui/format';
import { Empty, Loaded } from '../../ui/states';
import type { Editing } from './editing';
import { BodyDiff, WordDiff } from './text-diff';

type Wording = Pick<ArticleFields, 'title' | 'excerpt' | 'body'>;

function Revisions({ id, now, onRestore }: { id: string; now: Wording; onRestore: (text: Wording) => void }) {
  const revisions = useQuery(
    queries.drafts.revisions.queryOptions({ input: { id }, gcTime: 0, staleTime: 'static' }),
  );
  const [chosen, setChosen] = useState(0);
  return (
    <Loaded query={revisions}>
      {(list) => {
        const revision = list[chosen];
        if (!revision)
          return (
            <Empty icon={IconHistory} title="No earlier versions yet">
              They are kept here as the article changes.
            </Empty>
          );
        const { title, excerpt, body } = revision;
        return (
          <Flex h="64vh" gap="lg">
            <ScrollArea w={210} flex="none">
              {list.map(({ at, editor }, index) => (
                <NavLink
                  key={index}
                  component="button"
                  color="gray"
                  style={{ borderRadius: 6 }}
                  active={index === chosen}
                  aria-pressed={index === chosen}
                  label={at ? formatDateTime(at) : 'Written by another program'}
                  description={editor}
                  onClick={() => setChosen(index)}
                />
              ))}
            </ScrollArea>
            <Stack flex={1} miw={0} gap="sm">
              <ScrollArea flex={1} viewportProps={{ tabIndex: 0 }}>
                {title !== now.title && <WordDiff before={title} after={now.title} />}
                {excerpt !== now.excerpt && <WordDiff before={excerpt} after={now.excerpt} />}
                <BodyDiff before={body} after={now.body} />
              </ScrollArea>
              <Group justify="space-between" wrap="nowrap">
                <Text c="dimmed">Struck out: only in that version. Underlined: written since.</Text>
                <Button flex="none" onClick={() => onRestore({ title, excerpt, body })}>
                  Restore this version
                </Button>
              </Group>
            </Stack>
          </Flex>
        );
      }}
    </Loaded>
  );
}

interface HistoryProps {
  id: string;
  editing: Editing;
  /** The present text has edits that the server, and so the history, does not have. */
  unsent: boolean;
}

export function History({ id, editing, unsent }: HistoryProps) {
  const [opened, { open, close }] = useDisclosure();
  async function restore(text: Wording) {
    const body = 'They have not been sent, so the history does not keep them.';
    if (unsent && !(await confirm({ title: 'Replace your latest edits?', body, action: 'Replace' }))) return;
    editing.set(text);
    close();
  }
  return (
    <>
      <ActionIcon aria-label="History" title="History" onClick={open}>
        <IconHistory size={18} />
      </ActionIcon>
      <Modal opened={opened} onClose={close} title="History" size={900} zIndex={190}>
        {opened && <Revisions id={id} now={editing.current()} onRestore={(text) => void restore(text)} />}
      </Modal>
    </>
  );
}
