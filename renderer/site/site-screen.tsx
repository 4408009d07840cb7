import { Screen } from '../ui/screen';

export function SiteScreen() {
  return <Screen title="Site">{null}</Screen>;
}
