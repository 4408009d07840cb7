import { Button, Group, SegmentedControl, Text } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { useMemo, useState, type ReactNode } from 'react';
import type { Bytes } from '../../../common/bytes';
import { hexView, indentJson, textView } from '../../../common/value-views';
import { notifyFailure } from '../../notices';
import { useUnsavedEdit } from '../../unsaved-edits';
import classes from '../keyspace.module.css';

type Format = 'Text' | 'JSON' | 'Hex';

interface ValueEditorProps {
  value: Bytes;
  label?: string;
  /** Without it the value is only shown. `before` is the value from which the edit began. */
  onSave?: (after: Bytes, before: Bytes) => Promise<boolean>;
  /** Saving makes sense even with nothing typed, as for a new entry. */
  isNew?: boolean;
  actions?: ReactNode;
}

export function ValueEditor({ value, label = 'Value', onSave, isNew = false, actions }: ValueEditorProps) {
  const [format, setFormat] = useState<Format>('Text');
  // An edit keeps the value that it began from, so a refresh neither wipes it nor hides a conflict.
  const [edit, setEdit] = useState<{ before: Bytes; bytes: Bytes; typed?: string }>();
  const bytes = edit?.bytes ?? value;
  const text = useMemo(() => textView(bytes), [bytes]);
  const json = useMemo(() => indentJson(text.text), [text]);
  const view = useMemo(() => (format === 'Hex' ? hexView(bytes) : text), [format, bytes, text]);
  const before = edit?.before ?? value;
  const current = () => (edit?.typed === undefined ? bytes : view.parse(edit.typed));
  const [isSaving, setSaving] = useState(false);
  useUnsavedEdit(edit !== undefined, 'the edited value', 'key');

  function switchTo(next: Format) {
    try {
      if (edit) setEdit({ before, bytes: current() });
      setFormat(next);
    } catch (error) {
      notifyFailure(error);
    }
  }

  async function save() {
    if ((edit || isNew) && (await onSave?.(current(), before))) setEdit(undefined);
  }
  function trySaving() {
    if (isSaving) return;
    setSaving(true);
    void save()
      .catch(notifyFailure)
      .finally(() => setSaving(false));
  }
  const indented = format === 'JSON' ? json : undefined;

  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <SegmentedControl<Format>
          aria-label="Format"
          data={['Text', { value: 'JSON', label: 'JSON', disabled: json === undefined }, 'Hex']}
          value={format}
          onChange={switchTo}
        />
        <Text size="xs" c="dimmed" flex={1}>
          {format === 'Text' && text.escaped && 'Not plain text: \\xNN is a byte, \\\\ a backslash.'}
          {format === 'JSON' && onSave && 'Indented for reading. Edit it as text.'}
        </Text>
      </Group>
      <textarea
        className={classes.value}
        aria-label={label}
        data-autofocus
        spellCheck={false}
        readOnly={!onSave || format === 'JSON'}
        value={indented ?? edit?.typed ?? view.text}
        onChange={(event) => setEdit({ before, bytes, typed: event.currentTarget.value })}
        onKeyDown={getHotkeyHandler([['mod+S', trySaving]])}
      />
      {onSave && (
        <Group gap="xs" justify="flex-end">
          {actions}
          <Button variant="default" disabled={!edit} onClick={() => setEdit(undefined)}>
            Revert
          </Button>
          <Button disabled={!edit && !isNew} onClick={trySaving}>
            Save
          </Button>
        </Group>
      )}
    </>
  );
}
