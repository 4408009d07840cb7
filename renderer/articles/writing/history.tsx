import { ActionIcon, Button, Flex, Group, Modal, NavLink, ScrollArea, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconHistory } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { HISTORY_FIELDS, type ArticleFields } from '../../../common/article';
import { queries, type Outputs } from '../../api';
import { confirm } from '../../ui/confirm';
import { formatDateTime } from '../../ui/format';
import { Empty, Loaded } from '../../ui/states';
import type { Editing } from './editing';
import { FieldsDiff } from './fields-diff';

function labelOf(revision: Outputs['drafts']['revisions'][number]): string {
  if ('problem' in revision) return 'Cannot be read';
  return revision.at ? formatDateTime(revision.at) : 'Written by another program';
}

interface RevisionsProps {
  id: string;
  now: ArticleFields;
  onRestore: (revision: ArticleFields) => void;
}

function Revisions({ id, now, onRestore }: RevisionsProps) {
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
        return (
          <Flex h="64vh" gap="lg">
            <ScrollArea w={210} flex="none">
              {list.map((item, index) => (
                <NavLink
                  key={index}
                  component="button"
                  color="gray"
                  style={{ borderRadius: 6 }}
                  active={index === chosen}
                  aria-pressed={index === chosen}
                  label={labelOf(item)}
                  description={'editor' in item && item.editor}
                  onClick={() => setChosen(index)}
                />
              ))}
            </ScrollArea>
            <Stack flex={1} miw={0} gap="sm">
              <ScrollArea flex={1} viewportProps={{ tabIndex: 0 }}>
                {'problem' in revision ? (
                  <Text>{revision.message}</Text>
                ) : (
                  <FieldsDiff names={HISTORY_FIELDS} before={revision} after={now} />
                )}
              </ScrollArea>
              <Group justify="space-between" wrap="nowrap">
                <Text c="dimmed">Struck out: only in that version. Underlined: written since.</Text>
                {'body' in revision && (
                  <Button flex="none" onClick={() => onRestore(revision)}>
                    Restore this version
                  </Button>
                )}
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
  async function restore(revision: ArticleFields) {
    const body = 'They have not been sent, so the history does not keep them.';
    if (unsent && !(await confirm({ title: 'Replace your latest edits?', body, action: 'Replace' }))) return;
    editing.set(Object.fromEntries(HISTORY_FIELDS.map((name) => [name, revision[name]])));
    close();
  }
  return (
    <>
      <ActionIcon aria-label="History" title="History" onClick={open}>
        <IconHistory size={18} />
      </ActionIcon>
      <Modal opened={opened} onClose={close} title="History" size={900} zIndex={190}>
        {opened && (
          <Revisions id={id} now={editing.current()} onRestore={(revision) => void restore(revision)} />
        )}
      </Modal>
    </>
  );
}
