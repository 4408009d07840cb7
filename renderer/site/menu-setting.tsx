import { ActionIcon, Button, CloseButton, Group, Input, Stack, TextInput } from '@mantine/core';
import { IconArrowUp, IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { withScheme } from '../../common/link-address';
import { isMenuAddress, menuText, MOST_MENU_ITEMS, parseMenu, type MenuItem } from '../../common/menu';

interface MenuSettingProps {
  label: string;
  description: string;
  value: string;
  onChange: (text: string) => void;
}

/** People type `example.com` for another site, and `about` for a page of their own. */
function completed(typed: string): string {
  const href = typed.trim();
  if (href === '' || isMenuAddress(href)) return href;
  const address = withScheme(href);
  return address.includes(':') ? address : `/${address}`;
}

const textOf = (items: MenuItem[]) =>
  menuText(
    items.filter(({ label, href }) => label || href).map((item) => ({ ...item, href: completed(item.href) })),
  );

export function MenuSetting({ label, description, value, onChange }: MenuSettingProps) {
  // Rows that are half typed have no form as text. They give way only to a value that came from elsewhere.
  const [items, setItems] = useState(() => parseMenu(value));
  const [known, setKnown] = useState(value);
  if (value !== known) {
    setKnown(value);
    if (value !== textOf(items)) setItems(parseMenu(value));
  }
  const [addedAt, setAddedAt] = useState<number>();
  function change(next: MenuItem[]) {
    setItems(next);
    onChange(textOf(next));
  }
  const edit = (at: number, item: MenuItem) => change(items.with(at, item));
  const moveUp = (at: number, item: MenuItem) => change(items.toSpliced(at, 1).toSpliced(at - 1, 0, item));

  return (
    <Stack gap={6} role="group" aria-label={label}>
      <div>
        <Input.Label component="div">{label}</Input.Label>
        <Input.Description>{description}</Input.Description>
      </div>
      {items.map((item, at) => (
        <Group key={at} gap={4} wrap="nowrap">
          <TextInput
            size="xs"
            flex={2}
            dir="auto"
            aria-label={`Label of link ${at + 1}`}
            placeholder="Label"
            autoFocus={at === addedAt}
            value={item.label}
            onChange={({ target }) => edit(at, { ...item, label: target.value })}
          />
          <TextInput
            size="xs"
            flex={3}
            aria-label={`Address of link ${at + 1}`}
            placeholder="/about"
            spellCheck={false}
            value={item.href}
            onChange={({ target }) => edit(at, { ...item, href: target.value })}
          />
          <ActionIcon
            size="sm"
            variant="subtle"
            color="gray"
            aria-label={`Move link ${at + 1} up`}
            style={{ visibility: at === 0 ? 'hidden' : undefined }}
            data-repeats
            onClick={() => moveUp(at, item)}
          >
            <IconArrowUp size={14} />
          </ActionIcon>
          <CloseButton
            size="sm"
            aria-label={`Remove link ${at + 1}`}
            onClick={() => change(items.toSpliced(at, 1))}
          />
        </Group>
      ))}
      <Group>
        <Button
          variant="default"
          size="compact-sm"
          leftSection={<IconPlus size={14} />}
          disabled={items.length >= MOST_MENU_ITEMS}
          onClick={() => {
            setAddedAt(items.length);
            setItems([...items, { label: '', href: '' }]);
          }}
        >
          Add a link
        </Button>
      </Group>
    </Stack>
  );
}
