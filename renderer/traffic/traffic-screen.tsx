import { Screen } from '../ui/screen';

export function TrafficScreen() {
  return <Screen title="Traffic">{null}</Screen>;
}
