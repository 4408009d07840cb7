import { Combobox, Group, Text, useCombobox } from '@mantine/core';
import { IconTags } from '@tabler/icons-react';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { quoteTag, tokenize, type Token } from '../../../common/tag-expression';
import { foldTag } from '../../../common/tags';
import { formatNumber } from '../../ui/format';
import { useTags } from '../use-tags';
import { setQuery, useList } from './list-state';
import classes from './query-bar.module.css';

const MOST_OFFERED = 8;

/** The text again, coloured, lying under the input's transparent one. */
function Highlighted({
  text,
  tokens,
  faultAt,
  known,
}: {
  text: string;
  tokens: Token[];
  faultAt?: number;
  known?: Set<string>;
}) {
  const pieces = tokens.flatMap(({ type, text: name, from, to }, index): ReactNode[] => [
    text.slice(tokens[index - 1]?.to ?? 0, from),
    <span
      key={from}
      data-type={type}
      data-fault={from === faultAt || undefined}
      data-unknown={(type === 'tag' && known?.has(foldTag(name)) === false) || undefined}
    >
      {text.slice(from, to)}
    </span>,
  ]);
  return (
    <>
      {pieces}
      {text.slice(tokens.at(-1)?.to ?? 0)}
      {faultAt === text.length && <span data-fault>{'  '}</span>}
    </>
  );
}

export function QueryBar({ children }: { children: ReactNode }) {
  const { typed, mistake, query } = useList();
  const tags = useTags().data;
  const input = useRef<HTMLInputElement>(null);
  const [caret, setCaret] = useState(0);
  const [scroll, setScroll] = useState(0);
  const caretAfterCompletion = useRef<number>(undefined);
  const combobox = useCombobox({ onDropdownClose: () => combobox.resetSelectedOption() });

  const tokens = tokenize(typed);
  const current = tokens.find(
    ({ type, from, to }) => from < caret && caret <= to && type !== '(' && type !== ')',
  );
  const before = tokens.findLast(({ to }) => to <= (current?.from ?? caret));
  const wantsTag = before?.type !== 'tag' && before?.type !== ')';
  const prefix = foldTag(current?.text ?? '');
  const offered = (wantsTag ? (tags ?? []) : [])
    .filter(({ name }) => foldTag(name).includes(prefix))
    .sort(
      (left, right) =>
        Number(foldTag(right.name).startsWith(prefix)) - Number(foldTag(left.name).startsWith(prefix)),
    )
    .slice(0, MOST_OFFERED);
  const finished = offered.length === 1 && foldTag(offered[0]?.name ?? '') === prefix;

  function complete(name: string) {
    const start = typed.slice(0, current?.from ?? caret) + quoteTag(name);
    caretAfterCompletion.current = start.length;
    setQuery({ expression: start + typed.slice(current?.to ?? caret) });
    combobox.closeDropdown();
  }
  useLayoutEffect(() => {
    const position = caretAfterCompletion.current;
    if (position !== undefined) input.current?.setSelectionRange(position, position);
    caretAfterCompletion.current = undefined;
  });

  return (
    <Combobox store={combobox} onOptionSubmit={complete} position="bottom-start" width={300} shadow="md">
      <div className={classes.bar}>
        <IconTags size={16} aria-hidden />
        <div className={classes.field}>
          <div className={classes.colours} style={{ translate: -scroll }} aria-hidden>
            <Highlighted
              text={typed}
              tokens={tokens}
              faultAt={mistake?.from}
              known={tags && new Set(tags.map(({ name }) => foldTag(name)))}
            />
          </div>
          <Combobox.Target withExpandedAttribute>
            <input
              ref={input}
              aria-label="Tag expression"
              aria-invalid={mistake !== undefined}
              placeholder="Tags: (movie AND music) OR food"
              spellCheck={false}
              value={typed}
              onChange={({ target }) => {
                setCaret(target.selectionStart ?? 0);
                setQuery({ expression: target.value });
                combobox.resetSelectedOption();
                combobox.openDropdown();
              }}
              onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart ?? 0)}
              onScroll={({ currentTarget }) => setScroll(currentTarget.scrollLeft)}
              onClick={() => combobox.openDropdown()}
              onBlur={() => combobox.closeDropdown()}
              onKeyDown={({ key }) =>
                key === 'Enter' && combobox.getSelectedOptionIndex() === -1 && combobox.closeDropdown()
              }
            />
          </Combobox.Target>
        </div>
        {children}
      </div>
      <Combobox.Dropdown hidden={offered.length === 0 || finished}>
        <Combobox.Options aria-label="Tags">
          {offered.map(({ name, published, other }) => (
            <Combobox.Option key={name} value={name}>
              <Group justify="space-between" wrap="nowrap">
                <Text truncate>{name}</Text>
                <Text size="xs">
                  {formatNumber(query.status === 'published' ? published : published + other)}
                </Text>
              </Group>
            </Combobox.Option>
          ))}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}
