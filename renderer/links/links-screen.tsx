import { Screen } from '../ui/screen';

export function LinksScreen() {
  return <Screen title="Links">{null}</Screen>;
}
