import { Button, Checkbox, Group, Kbd, Text } from '@mantine/core';
import type { Verdict } from '../../main/articles/engagement/moderation';
import classes from './comments.module.css';
import { fitting, removalOf, type Judged } from './verdicts';

const LABELS = { approve: 'Approve', unapprove: 'Unapprove', reject: 'Reject', delete: 'Delete' };
const KEYS = Object.entries({
  'J K': 'move',
  X: 'select',
  A: 'approve',
  U: 'unapprove',
  Del: 'reject',
  R: 'reply',
});

interface SelectionBarProps {
  selected: Judged[];
  isPageSelected: boolean;
  /** How many comments wait, if that is more than are selected and they can all be. */
  allWaiting?: number;
  onSelect: (which: 'none' | 'page' | 'waiting') => void;
  onVerdict: (verdict: Verdict) => void;
}

export function SelectionBar({
  selected,
  isPageSelected,
  allWaiting,
  onSelect,
  onVerdict,
}: SelectionBarProps) {
  const verdicts = (['approve', 'unapprove', removalOf(selected)] as const)
    .map((verdict) => ({ verdict, count: fitting(selected, verdict).length }))
    .filter(({ count }) => count > 0);
  return (
    <Group className={classes.bar} gap={12}>
      <Checkbox
        size="xs"
        aria-label="Select this page"
        checked={isPageSelected}
        indeterminate={selected.length > 0 && !isPageSelected}
        onChange={() => onSelect(isPageSelected ? 'none' : 'page')}
      />
      <Text role="status" fw={500} hidden={selected.length === 0}>
        {selected.length.toLocaleString()} selected
      </Text>
      {verdicts.map(({ verdict, count }) => (
        <Button key={verdict} size="compact-sm" variant="default" onClick={() => onVerdict(verdict)}>
          {LABELS[verdict]} {count.toLocaleString()}
        </Button>
      ))}
      {isPageSelected && allWaiting !== undefined && (
        <Button size="compact-sm" variant="subtle" color="gray" onClick={() => onSelect('waiting')}>
          Select all {allWaiting.toLocaleString()} that wait
        </Button>
      )}
      {selected.length === 0 &&
        KEYS.map(([keys, meaning]) => (
          <Text key={keys} size="xs" c="dimmed">
            <Kbd size="xs">{keys}</Kbd> {meaning}
          </Text>
        ))}
    </Group>
  );
}
