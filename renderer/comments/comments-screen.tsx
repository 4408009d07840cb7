import { Screen } from '../ui/screen';

export function CommentsScreen() {
  return <Screen title="Comments">{null}</Screen>;
}
