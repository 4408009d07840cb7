import { counted } from '../../common/counted';
import type { CommentName, Verdict } from '../../main/articles/engagement/moderation';
import { api, queries, queryClient, type Outputs } from '../api';
import { notifyFailure } from '../notices';
import { confirm } from '../ui/confirm';

/** A comment as the moderator saw it. */
export interface Judged extends CommentName {
  approved: boolean;
}

export const keyOf = ({ articleId, id }: CommentName) => JSON.stringify([articleId, id]);

/** Waiting comments are rejected, which cannot undo another moderator's approval. */
export const removalOf = (comments: Judged[]): Verdict =>
  comments.some(({ approved }) => approved) ? 'delete' : 'reject';

/** Those of the comments that a verdict would change. */
export const fitting = (comments: Judged[], verdict: Verdict) =>
  comments.filter(({ approved }) => verdict === 'delete' || approved === (verdict === 'unapprove'));

export async function isConfirmed(comments: Judged[], verdict: Verdict): Promise<boolean> {
  if (verdict === 'approve' || verdict === 'unapprove') return true;
  const action = `${verdict === 'reject' ? 'Reject' : 'Delete'} ${counted(comments.length, 'comment')}`;
  return confirm({ title: `${action}?`, body: 'The text is deleted for good.', action });
}

/** Another moderator may have come first. Where the outcome is not the one that was asked for, that is said. */
export async function explainUnchanged(
  unchanged: Outputs['comments']['moderate']['unchanged'],
  verdict: Verdict,
) {
  const inState = (wanted: string) => unchanged.filter(({ state }) => state === wanted);
  const gone = inState('deleted').length;
  if (gone > 0 && (verdict === 'approve' || verdict === 'unapprove'))
    notifyFailure(`Someone else has just deleted ${counted(gone, 'comment')}.`);
  const unreadable = inState('unreadable').length;
  if (unreadable > 0)
    notifyFailure(`${counted(unreadable, 'comment')} could not be read, and did not change.`);

  const comments = inState('approved');
  if (verdict !== 'reject' || comments.length === 0) return;
  const count = counted(comments.length, 'comment');
  const title = `Someone else has just approved ${count}`;
  const body = `${comments.length === 1 ? 'It was not rejected, and is' : 'They were not rejected, and are'} public now.`;
  if (await confirm({ title, body, action: `Delete ${count} anyway` }))
    await api.comments.moderate({ comments, verdict: 'delete' }).catch(notifyFailure);
  await queryClient.invalidateQueries({ queryKey: queries.comments.key() });
}
