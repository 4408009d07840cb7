import { isLive, type ArticleFields } from '../../common/article';
import { toRubricError } from '../failures';
import { hasLaterEdits, isHeld } from './draft-steps';
import type { Draft } from './drafts';

/** Why a draft has not reached the server. */
export type Waiting = 'conflict' | 'private' | 'offline' | 'refused' | 'sending';

export interface Pending {
  id: string;
  title: string;
  /** What will happen on the server. */
  action: 'create' | 'edit' | 'publish' | 'schedule' | 'unpublish' | 'trash' | 'restore';
  waiting: Waiting;
  /** Some of it waits for Update, whatever the rest waits for. */
  held: boolean;
  /** What the server said, if it refused. */
  refusal?: string;
  /** Set while the latest text is in memory only. */
  diskFault?: string;
  edited: number;
}

/** Edits to a live article stay on this computer until the editor releases them. */
export const isPrivate = (draft: Draft, onServer?: Pick<ArticleFields, 'status'>) =>
  !draft.released && !draft.sending && (isHeld(draft) || (onServer !== undefined && isLive(onServer)));

function actionOf({ base, fields: { status } }: Draft): Pending['action'] {
  if (status === (base?.status ?? 'draft')) return base ? 'edit' : 'create';
  if (status === 'draft') return base?.status === 'trash' ? 'restore' : 'unpublish';
  return ({ published: 'publish', scheduled: 'schedule', trash: 'trash' } as const)[status];
}

interface Circumstances {
  online: boolean;
  onServer?: Pick<ArticleFields, 'status'>;
  refusal?: string;
  diskFault: unknown;
}

export function describeDraft(
  draft: Draft,
  { online, onServer, refusal, diskFault }: Circumstances,
): Pending {
  function waiting(): Waiting {
    if (draft.conflict) return 'conflict';
    if (isPrivate(draft, onServer)) return 'private';
    if (!online) return 'offline';
    return refusal === undefined ? 'sending' : 'refused';
  }
  return {
    id: draft.id,
    title: draft.fields.title,
    edited: draft.edited,
    action: actionOf(draft),
    waiting: waiting(),
    held: isPrivate(draft, onServer) || hasLaterEdits(draft),
    refusal,
    diskFault: diskFault === undefined ? undefined : toRubricError(diskFault).message,
  };
}
