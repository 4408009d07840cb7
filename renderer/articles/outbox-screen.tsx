import { Screen } from '../ui/screen';

export function OutboxScreen() {
  return <Screen title="Outbox">{null}</Screen>;
}
