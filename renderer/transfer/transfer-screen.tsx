import { Stack } from '@mantine/core';
import { Screen } from '../ui/screen';
import { ExportPanel } from './export-panel';
import { ImportPanel } from './import-panel';

export function TransferScreen() {
  return (
    <Screen title="Import and export">
      <Stack maw={760}>
        <ImportPanel />
        <ExportPanel />
      </Stack>
    </Screen>
  );
}
