import { Screen } from '../ui/screen';

export function ConnectionsScreen() {
  return <Screen title="Connections">{null}</Screen>;
}
