import { Button, Group, Popover, TagsInput, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ArticleChange } from '../../../common/article-change';
import { counted } from '../../../common/counted';
import { api, queries } from '../../api';
import { confirm } from '../../ui/confirm';
import { JobStatus, useJob } from '../../ui/job';
import { notify } from '../../ui/notices';
import { useTagNames } from '../use-tags';
import { select, useList } from './list-state';

const DONE = {
  publish: 'published',
  unpublish: 'unpublished',
  trash: 'moved to the trash',
  restore: 'restored to drafts',
  tag: 'tagged',
  schedule: 'scheduled',
};

function TagPicker({ onChange }: { onChange: (change: ArticleChange) => void }) {
  const [tags, setTags] = useState<string[]>([]);
  const names = useTagNames();
  return (
    <Popover width={320} shadow="md" position="bottom-start" trapFocus returnFocus>
      <Popover.Target>
        <Button variant="default">Tag…</Button>
      </Popover.Target>
      <Popover.Dropdown>
        <TagsInput
          label="Tags"
          data={names}
          limit={6}
          value={tags}
          onChange={setTags}
          comboboxProps={{ withinPortal: false, position: 'right-start', width: 200 }}
        />
        <Group gap="xs" mt="sm">
          <Button onClick={() => onChange({ action: 'tag', add: tags, remove: [] })}>Add to selected</Button>
          <Button variant="default" onClick={() => onChange({ action: 'tag', add: [], remove: tags })}>
            Remove from selected
          </Button>
        </Group>
      </Popover.Dropdown>
    </Popover>
  );
}

export function BulkActions() {
  const { selected, query } = useList();
  const job = useJob(api.articles.change);
  const deletion = useMutation(
    queries.articles.deleteForGood.mutationOptions({ onSuccess: () => select([]) }),
  );
  const subject = counted(selected.size, query.kind);

  async function change(step: ArticleChange) {
    // One article is easily put back; a hundred, each to its former status, are not.
    const action =
      step.action === 'trash' ? 'Move to trash' : step.action === 'publish' ? 'Publish' : 'Unpublish';
    const asks = selected.size > 1 && ['trash', 'publish', 'unpublish'].includes(step.action);
    if (
      asks &&
      !(await confirm({
        title: `${action}: ${subject}?`,
        body: 'This changes what readers see on the site.',
        action,
      }))
    )
      return;
    job.mutate(
      { ids: [...selected], change: step },
      {
        onSuccess(result) {
          if (result)
            notify(
              result.queued
                ? `${subject} will be ${DONE[step.action]} when Redis is back.`
                : `${subject} ${DONE[step.action]}.`,
            );
          select([]);
        },
      },
    );
  }
  async function deleteForGood() {
    const body = 'The text, its history and its comments are removed from Redis. This cannot be undone.';
    if (await confirm({ title: `Delete ${subject} for good?`, body, action: 'Delete' }))
      deletion.mutate([...selected]);
  }
  const button = (label: string, action: 'publish' | 'unpublish' | 'trash' | 'restore') => (
    <Button variant="default" onClick={() => void change({ action })}>
      {label}
    </Button>
  );

  if (job.progress)
    return (
      <div style={{ flex: 1 }}>
        <JobStatus job={job} />
      </div>
    );
  return (
    <Group gap="xs" wrap="nowrap" role="toolbar" aria-label="Selected articles">
      <Text fw={500} mr={4} style={{ whiteSpace: 'nowrap' }}>
        {subject} selected
      </Text>
      {query.status === 'trash' ? (
        <>
          {button('Restore', 'restore')}
          <Button variant="default" loading={deletion.isPending} onClick={() => void deleteForGood()}>
            Delete for good
          </Button>
        </>
      ) : (
        <>
          <TagPicker onChange={(step) => void change(step)} />
          {button('Publish', 'publish')}
          {button('Unpublish', 'unpublish')}
          {button('Trash', 'trash')}
        </>
      )}
      <JobStatus job={job} />
    </Group>
  );
}
