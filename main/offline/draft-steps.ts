// How a draft changes, as pure functions. `undefined` is the absence of a draft.
import { BLANK_ARTICLE, isLive, sameFields, type ArticleFields } from '../../common/article';
import { nowInSeconds } from '../../common/days';
import { applyChange, type ArticleChange } from '../../common/article-change';
import { mergeArticle, type Choice } from '../../common/merge/merge-article';
import type { Draft } from './drafts';

export interface Edit {
  id: string;
  /** What the editor held before this edit; `null` for a new article. */
  previous: ArticleFields | null;
  fields: ArticleFields;
  /** The editor pressed Publish, Update or the like. */
  release: boolean;
  /** `previous` is the server's newer text, which the editor has merged into `fields`. */
  caughtUp?: boolean;
}

/** What the server is about to get, or else what it had. */
const outgoingOf = ({ released, sending, base }: Draft) => released ?? sending?.fields ?? base;

/** Whether there are edits that came after a step which makes the article live, and wait for the next Update. */
export function hasLaterEdits(draft: Draft): boolean {
  const outgoing = draft.released ?? draft.sending?.fields;
  return outgoing !== undefined && isLive(outgoing) && !sameFields(outgoing, draft.fields);
}

/** A draft that holds nothing for the server is none. */
function unlessEmpty(draft: Draft): Draft | undefined {
  const { base, fields, sending, released, conflict, setAside } = draft;
  return sending || released || conflict || setAside || !base || !sameFields(base, fields)
    ? draft
    : undefined;
}

export function afterEdit(
  draft: Draft | undefined,
  { id, previous, fields, release, caughtUp }: Edit,
): Draft | undefined {
  // A text that is on its way lacks the server's changes, and against a newer base it would undo them.
  const movesBase = caughtUp && !(draft?.released ?? draft?.sending ?? draft?.conflict);
  return unlessEmpty({
    id,
    base: previous,
    ...draft,
    ...(movesBase && { base: previous }),
    fields,
    edited: nowInSeconds(),
    ...(release && { released: fields }),
  });
}

/** A step taken from the list. On a live article it goes out by itself, without the edits that wait for Update. */
export function afterChange(draft: Draft, change: ArticleChange): Draft | undefined {
  const outgoing = outgoingOf(draft);
  const fields = applyChange(draft.fields, change);
  const released =
    outgoing && isLive(outgoing)
      ? applyChange(outgoing, change)
      : change.action === 'tag'
        ? draft.released
        : fields;
  return unlessEmpty({ ...draft, fields, released, edited: nowInSeconds() });
}

/** Drops the edits that wait for Update. What was released before them still goes out. */
export const afterRevert = (draft: Draft): Draft | undefined =>
  unlessEmpty({ ...draft, fields: outgoingOf(draft) ?? draft.fields });

/** The server has what was sent, so that is what the editor's later changes start from. */
export function afterDelivery(draft: Draft): Draft | undefined {
  return unlessEmpty({
    ...draft,
    base: draft.sending?.fields ?? draft.base,
    sending: undefined,
    setAside: undefined,
  });
}

/** What was on its way is known not to have arrived, and goes back to waiting. */
export function afterRecall({ sending, ...draft }: Draft): Draft {
  return { ...draft, released: draft.released ?? (sending?.released ? sending.fields : undefined) };
}

export function afterChoices({ conflict, ...draft }: Draft, choices: Choice[]): Draft {
  if (!conflict) return draft;
  const { fields } = mergeArticle(draft.base ?? BLANK_ARTICLE, draft.fields, conflict.theirs, choices);
  return {
    ...draft,
    base: conflict.deleted ? null : conflict.theirs,
    fields,
    // Deciding is an explicit step, as Update is.
    released: fields,
    setAside: choices.includes('theirs') ? [...(draft.setAside ?? []), draft.fields] : draft.setAside,
  };
}
