import { Screen } from '../ui/screen';

export function TransferScreen() {
  return <Screen title="Transfer">{null}</Screen>;
}
