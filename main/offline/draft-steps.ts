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
  { id, previous, fields, release }: Edit,
): Draft | undefined {
  return unlessEmpty({
    id,
    base: previous,
    ...draft,
    fields,
    edited: nowInSeconds(),
    ...(release && { released: fields }),
  });
}

/** A step taken from the list. On a live article it goes out by itself, without the edits that wait for Update. */
export function afterChange(draft: Draft, change: ArticleChange): Draft | undefined {
  const outgoing = draft.released ?? draft.sending?.fields ?? draft.base;
  const fields = applyChange(draft.fields, change);
  const released =
    outgoing && isLive(outgoing)
      ? applyChange(outgoing, change)
      : change.action === 'tag'
        ? draft.released
        : fields;
  return unlessEmpty({ ...draft, fields, released, edited: nowInSeconds() });
}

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
