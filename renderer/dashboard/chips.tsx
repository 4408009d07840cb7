import { Button, UnstyledButton } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconX } from '@tabler/icons-react';
import { FIELD_LABELS, valueLabel } from '../../common/visit-labels';
import type { Selection, VisitField } from '../../common/visits';
import type { TitledShare } from '../../main/visits/dashboard';
import classes from './dashboard.module.css';
import { toggled, type View } from './view';

interface Chip {
  label: string;
  value: string;
  without: Selection;
}

/** Articles come first, then the fields in the order in which they were chosen. */
function chipsOf(selection: Selection, pages?: TitledShare[]): Chip[] {
  const { article, tags, author, filter = {} } = selection;
  const chips: Chip[] = [];
  if (article)
    chips.push({ label: 'Article', value: article.title, without: { ...selection, article: undefined } });
  if (tags) chips.push({ label: 'Tags', value: tags, without: { ...selection, tags: undefined } });
  if (author) chips.push({ label: 'Author', value: author, without: { ...selection, author: undefined } });
  for (const [field, names] of Object.entries(filter) as [VisitField, string[]][]) {
    for (const [at, name] of names.entries()) {
      const title = field === 'page' ? pages?.find((page) => page.name === name)?.title : undefined;
      chips.push({
        label: at === 0 ? FIELD_LABELS[field].one : 'or',
        value: title || valueLabel(field, name),
        without: toggled(selection, field, name),
      });
    }
  }
  return chips;
}

interface ChipsProps {
  view: View;
  pages?: TitledShare[];
  /** The button that had the focus is gone. */
  onRemoved: () => void;
}

export function Chips({ view, pages, onRemoved }: ChipsProps) {
  const chips = chipsOf(view.selection, pages);
  const last = chips.at(-1);
  useHotkeys([
    ['Backspace', () => last && !document.querySelector('[role=dialog]') && view.select(last.without)],
  ]);
  function remove(without: Selection) {
    view.select(without);
    onRemoved();
  }

  if (!last) return null;
  return (
    <div className={classes.chips} role="group" aria-label="Filters">
      {chips.map(({ label, value, without }, at) => (
        <UnstyledButton
          key={at}
          className={classes.chip}
          title={value}
          aria-label={`Remove the filter ${label} ${value}`}
          onClick={() => remove(without)}
        >
          <span>{label}</span> <bdi>{value}</bdi>
          <IconX size={12} aria-hidden />
        </UnstyledButton>
      ))}
      {chips.length > 1 && (
        <Button variant="subtle" color="gray" size="compact-xs" onClick={() => remove({})}>
          Clear all
        </Button>
      )}
    </div>
  );
}
