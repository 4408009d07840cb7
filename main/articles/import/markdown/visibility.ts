import type { Status } from '../../../../common/article';
import { readDate, type WrittenDate } from '../../../../common/dates';
import { firstText, toSettings, type Settings } from '../front-matter';

export interface Visibility {
  status: Status;
  /** Why it is a draft, where its writer may not expect that. */
  reason?: string;
}

const NO = /^(|false|no|n|off|0)$/i;
const YES = /^(true|yes|y|on|1)$/i;

export const isOn = (settings: Settings, name: string) => YES.test(firstText(settings, name));

/** What a generator adds to the rules for every page. */
interface Building {
  /** Why it does not build this page. */
  unbuilt?: string;
  date?: WrittenDate;
  expiry?: string;
  timeZone?: string;
  buildsDrafts?: boolean;
  buildsFuture?: boolean;
}

/** Why a page that does not call itself a draft was still not there for everyone. Themes read some of these. */
function restriction(
  matter: Settings,
  { expiry, timeZone, buildsDrafts }: Building,
  now: number,
): string | undefined {
  const says = (name: string) => firstText(matter, name);
  const flags = ['isdraft', 'private', 'hidden', 'unlisted', 'headless', 'protected', 'encrypt', 'encrypted'];
  const flag = [...(buildsDrafts ? [] : ['draft']), ...flags].find((name) => !NO.test(says(name)));
  if (flag) return `It says "${flag}: ${says(flag).slice(0, 40)}"`;
  const denied = ['publish', 'public'].find((name) => matter.has(name) && NO.test(says(name)));
  if (denied) return `It says "${denied}: ${says(denied)}"`;
  if (!/^(|public)$/i.test(says('visibility')))
    return `Its visibility was "${says('visibility').slice(0, 40)}"`;
  if (/^(draft|private|pending|trash)$/i.test(says('status'))) return `Its status was "${says('status')}"`;
  if (says('password')) return 'It had a password';
  const renders = ['build', '_build'].map((name) => firstText(toSettings(matter.get(name)), 'render'));
  if (!renders.every((render) => /^(|always|true)$/.test(render))) return 'It was never rendered as a page';
  if (expiry && readDate(expiry, timeZone).time <= now) return 'It had expired';
  return undefined;
}

/** In doubt a page is a draft, with the reason. `now` is Redis's time, since this computer's may be wrong. */
export function visibilityOf(matter: Settings, building: Building, now: number): Visibility {
  const isUnpublished = matter.has('published') && NO.test(firstText(matter, 'published'));
  if (!building.buildsDrafts && (isOn(matter, 'draft') || isUnpublished)) return { status: 'draft' };
  const reason = building.unbuilt ?? restriction(matter, building, now);
  if (reason) return { status: 'draft', reason: `${reason}, so it is a draft.` };
  const isEarly = !building.buildsFuture && (building.date?.time ?? 0) > now;
  return { status: isEarly ? 'scheduled' : 'published' };
}
