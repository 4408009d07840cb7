import { Screen } from '../ui/screen';

export function AccountsScreen() {
  return <Screen title="Accounts">{null}</Screen>;
}
