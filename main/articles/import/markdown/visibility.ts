import type { Status } from '../../../../common/article';
import { nowInSeconds } from '../../../../common/days';
import { readDate } from '../dates';
import { firstText, toSettings } from '../front-matter';
import type { Page } from './page';

const NO = /^(|false|no|n|off|0)$/i;
const YES = /^(true|yes|y|on|1)$/i;

/** Why a page that does not call itself a draft was still not there for everyone. */
function restriction({ matter, hasMatter, date }: Page): string | undefined {
  const says = (...names: string[]) => firstText(matter, ...names);
  const [expiry, build] = [
    says('expirydate', 'unpublishdate'),
    toSettings(matter.get('build') ?? matter.get('_build')),
  ];
  const flag = ['draft', 'private', 'hidden', 'unlisted', 'headless'].find((name) => !NO.test(says(name)));
  if (flag) return `It says "${flag}: ${says(flag).slice(0, 40)}"`;
  if (!/^(|public)$/i.test(says('visibility')))
    return `Its visibility was "${says('visibility').slice(0, 40)}"`;
  if (/^(draft|private|pending|trash)$/i.test(says('status'))) return `Its status was "${says('status')}"`;
  if (says('password')) return 'It had a password';
  if (/^(never|link|false)$/.test(firstText(build, 'render'))) return 'It was never rendered as a page';
  if (expiry && readDate(expiry).time <= nowInSeconds()) return 'It had expired';
  if (!hasMatter && !date) return 'It has no front matter';
  return undefined;
}

/** In doubt a page is a draft, with the reason. */
export function visibilityOf(page: Page): { status: Status; reason?: string } {
  const [draft, published] = [firstText(page.matter, 'draft'), firstText(page.matter, 'published')];
  if (YES.test(draft) || (published && NO.test(published))) return { status: 'draft' };
  const reason = restriction(page);
  if (reason) return { status: 'draft', reason: `${reason}, so it is a draft.` };
  return { status: (page.date?.time ?? 0) > nowInSeconds() ? 'scheduled' : 'published' };
}
