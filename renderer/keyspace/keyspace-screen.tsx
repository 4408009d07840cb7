import { Screen } from '../ui/screen';

export function KeyspaceScreen() {
  return <Screen title="Keyspace">{null}</Screen>;
}
