import { Screen } from '../ui/screen';

export function TagsScreen() {
  return <Screen title="Tags">{null}</Screen>;
}
