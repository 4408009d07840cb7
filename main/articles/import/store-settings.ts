import { isMenuAddress, menuText, MOST_MENU_ITEMS, type MenuItem } from '../../../common/menu';
import { SETTING_NAMES, settingValue, type SiteSettings } from '../../../common/site-settings';
import type { Database } from '../../redis/database';
import { saveSiteSettings } from '../../site-settings';
import type { Remark } from './source';

/** A menu as a setting, less the entries that cannot be in one. */
export const menuSetting = (links: MenuItem[]) =>
  menuText(links.filter((link) => link.label && isMenuAddress(link.href)).slice(0, MOST_MENU_ITEMS));

/** Sets those of a source's settings that the site has none of yet, and returns their names. */
export async function storeNewSettings(
  database: Database,
  given: Partial<SiteSettings>,
  note: (remark: Remark) => void,
) {
  const stored = await database.redis.hgetall(database.keys.siteSettings());
  const changes: Partial<Record<keyof SiteSettings, string>> = {};
  for (const name of SETTING_NAMES) {
    const text = given[name]?.trim();
    if (!text || stored[name]) continue;
    if (settingValue(name, text) === undefined)
      note({ item: `setting ${name}`, reason: 'The site cannot have this value, so it was not set.' });
    else changes[name] = text;
  }
  await saveSiteSettings(database, changes);
  return Object.keys(changes);
}
