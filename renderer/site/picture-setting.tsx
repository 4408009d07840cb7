import { Button, CloseButton, Group, Input, Text } from '@mantine/core';
import { chooseFromLibrary } from '../media/choose-from-library';
import { chooseFiles, storeFile } from '../media/store-file';
import { notifyFailure } from '../notices';
import classes from './site-screen.module.css';

interface PictureSettingProps {
  label: string;
  description: string;
  value: string;
  onChange: (address: string) => void;
}

export function PictureSetting({ label, description, value, onChange }: PictureSettingProps) {
  async function choose() {
    const [file] = await chooseFiles({ accept: 'image/png,image/jpeg,image/gif,image/webp,image/avif' });
    if (!file) return;
    const stored = await storeFile(file, () => onChange(value));
    if (!stored.isPicture) throw new Error(`“${file.name}” is not a PNG, JPEG, GIF, WebP or AVIF picture.`);
    onChange(stored.address);
  }
  const reuse = () =>
    chooseFromLibrary({ onePicture: true }).then(([file]) => file && onChange(file.address));

  return (
    <div role="group" aria-label={label}>
      <Input.Label component="div">{label}</Input.Label>
      <Input.Description>{description}</Input.Description>
      <Group gap={6} mt={6} wrap="nowrap">
        {value.startsWith('/media/') ? (
          <img className={classes.thumbnail} src={value} alt={`The ${label.toLowerCase()}`} />
        ) : (
          // The window loads nothing from the network.
          value && (
            <Text size="xs" c="dimmed" truncate>
              {value}
            </Text>
          )
        )}
        <Button
          variant="default"
          size="compact-sm"
          flex="none"
          onClick={() => void choose().catch(notifyFailure)}
        >
          Choose…
        </Button>
        <Button variant="default" size="compact-sm" flex="none" onClick={() => void reuse()}>
          Library…
        </Button>
        {value && (
          <CloseButton
            size="sm"
            aria-label={`Remove the ${label.toLowerCase()}`}
            onClick={() => onChange('')}
          />
        )}
      </Group>
    </div>
  );
}
