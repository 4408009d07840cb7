import { Screen } from '../ui/screen';

export function ArticlesScreen() {
  return <Screen title="Articles">{null}</Screen>;
}
