import { Stack } from '@mantine/core';
import { Screen } from '../ui/screen';
import { ImportPanel } from './import-panel';

export function TransferScreen() {
  return (
    <Screen title="Import and export">
      <Stack maw={760}>
        <ImportPanel />
      </Stack>
    </Screen>
  );
}
