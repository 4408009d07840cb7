import { Anchor, Button, Group, Text } from '@mantine/core';
import type { ListedComment, Verdict } from '../../main/articles/engagement/moderation';
import { navigate } from '../navigation';
import { formatDateTime } from '../ui/format';
import classes from './comments.module.css';

const ACTIONS = {
  waiting: [
    ['approve', 'Approve'],
    ['reject', 'Reject'],
  ],
  approved: [
    ['unapprove', 'Unapprove'],
    ['delete', 'Delete'],
  ],
  damaged: [['delete', 'Delete']],
  newer: [],
} as const;

export function CommentRow({
  comment,
  onVerdict,
}: {
  comment: ListedComment;
  onVerdict: (verdict: Verdict) => void;
}) {
  const { email, date, text, approved, articleId, articleTitle, unreadable } = comment;
  const actions = ACTIONS[unreadable?.problem ?? (approved ? 'approved' : 'waiting')];
  const author = comment.author || 'Anonymous';
  return (
    <li className={classes.comment}>
      <Group gap="0 8px" align="baseline">
        <Text fw={600} dir="auto">
          {author}
        </Text>
        {email && <Text c="dimmed">{email}</Text>}
        <Text c="dimmed">
          on{' '}
          <Anchor
            component="button"
            inherit
            c="inherit"
            ta="start"
            underline="always"
            onClick={() => navigate('articles', { id: articleId })}
          >
            {articleTitle || 'Untitled'}
          </Anchor>
        </Text>
        <Text c="dimmed" ml="auto">
          {!unreadable && formatDateTime(date)}
        </Text>
      </Group>
      <p className={classes.text} dir="auto">
        {unreadable ? <Text span c="var(--warning)">{unreadable.message}</Text> : text}
      </p>
      <Group gap="xs">
        {actions.map(([verdict, label], place) => (
          <Button
            // By place, so that the focus stays when Approve turns into Unapprove.
            key={place}
            size="compact-sm"
            variant={place === 0 ? 'default' : 'subtle'}
            color="gray"
            data-first={place === 0 || undefined}
            aria-label={`${label} the comment by ${author}`}
            onClick={() => onVerdict(verdict)}
          >
            {label}
          </Button>
        ))}
        <Text size="xs" c={approved ? 'var(--good)' : 'dimmed'}>
          {approved ? 'Approved' : unreadable ? 'Not shown' : 'Waiting'}
        </Text>
      </Group>
    </li>
  );
}
