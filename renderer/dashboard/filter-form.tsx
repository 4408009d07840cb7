import { Autocomplete, Button, NativeSelect, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { ExpressionError, parseExpression, quoteTag } from '../../common/tag-expression';
import { FIELD_LABELS, valueLabel } from '../../common/visit-labels';
import { fieldsOfVisits, type VisitField } from '../../common/visits';
import { queries } from '../api';
import { toggled, type View } from './view';

type Choice = VisitField | 'tags' | 'author';

const isField = (choice: Choice): choice is VisitField => choice !== 'tags' && choice !== 'author';

/** The stored names that could be chosen, by the text under which each is offered. */
function useSuggestions({ query }: View, choice: Choice): Map<string, string> {
  // The field's own condition is lifted, so that a second value can be added to it.
  const filter = Object.fromEntries(Object.entries(query.filter ?? {}).filter(([field]) => field !== choice));
  const input = { ...query, filter, limit: 300, byAddress: true };
  const values = useQuery(queries.visits.dashboard.queryOptions({ input, enabled: isField(choice) })).data;
  const tags = useQuery(queries.articles.tags.queryOptions({ enabled: choice === 'tags' })).data;
  const authors = useQuery(queries.visits.authors.queryOptions({ enabled: choice === 'author' })).data;
  if (isField(choice)) {
    const textOf = (name: string, title?: string) => (title ? `${title} · ` : '') + valueLabel(choice, name);
    return new Map(values?.breakdowns[choice].map(({ name, title }) => [textOf(name, title), name]));
  }
  const names = choice === 'tags' ? tags?.map(({ name }) => quoteTag(name)) : authors;
  return new Map(names?.map((name) => [name, name]));
}

function faultOf(expression: string): string | undefined {
  try {
    parseExpression(expression);
    return undefined;
  } catch (thrown) {
    if (thrown instanceof ExpressionError) return thrown.message;
    throw thrown;
  }
}

/** Adds any condition, also one that no row on the screen offers. */
export function FilterForm({ view, onDone }: { view: View; onDone: () => void }) {
  const { subject, selection } = view;
  const [choice, setChoice] = useState<Choice>(subject.code === undefined ? 'tags' : 'source');
  const [typed, setTyped] = useState(selection.tags ?? '');
  const [fault, setFault] = useState<string>();
  const suggestions = useSuggestions(view, choice);

  const choices = fieldsOfVisits(subject.site)
    .filter((field) => field !== 'link' || subject.code === undefined)
    .map((field): { value: Choice; label: string } => ({ value: field, label: FIELD_LABELS[field].one }));
  if (subject.code === undefined)
    choices.unshift(
      { value: 'tags', label: 'Tags of the article' },
      { value: 'author', label: 'Author of the article' },
    );

  function apply(text: string) {
    const value = suggestions.get(text) ?? text.trim();
    const problem = choice === 'tags' ? faultOf(value) : undefined;
    setFault(problem);
    if (problem) return;
    if (!isField(choice)) view.select({ ...selection, [choice]: value || undefined });
    else if (value && !selection.filter?.[choice]?.includes(value))
      view.select(toggled(selection, choice, value));
    onDone();
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        apply(typed);
      }}
    >
      <Stack gap="xs">
        <NativeSelect
          size="xs"
          label="Filter by"
          data={choices}
          value={choice}
          onChange={({ currentTarget }) => {
            setChoice(currentTarget.value as Choice);
            setTyped('');
            setFault(undefined);
          }}
        />
        <Autocomplete
          size="xs"
          label={choice === 'tags' ? 'Tag expression' : 'Value'}
          placeholder={choice === 'tags' ? 'food AND NOT recipes' : undefined}
          data-autofocus
          spellCheck={false}
          openOnFocus={false}
          comboboxProps={{ withinPortal: false }}
          data={[...suggestions.keys()]}
          limit={8}
          value={typed}
          error={fault}
          onChange={setTyped}
          onOptionSubmit={choice === 'tags' ? undefined : apply}
        />
        <Button type="submit" ml="auto">
          Apply
        </Button>
      </Stack>
    </form>
  );
}
