import { Screen } from '../ui/screen';

export function HomeScreen() {
  return <Screen title="Home">{null}</Screen>;
}
