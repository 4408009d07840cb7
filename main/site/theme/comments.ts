import { COMMENT_LIMITS } from '../../../common/comment-limits';
import { counted } from '../../../common/counted';
import { toThreads, type Thread } from '../../articles/comment-threads';
import type { Comment } from '../../articles/comments';
import type { Submission } from '../../articles/engagement/submit-comment';
import { byline, layout, type SiteContext } from './layout';
import { markup } from './markup';

export interface Commented {
  href: string;
  commentsClosed: boolean;
  /** Only approved ones. */
  comments: Comment[];
}

/** The server answers a form by sending the reader back to one of these, which shows only as the page's target. */
export const NOTICES = { liked: 'liked', likedBefore: 'liked-before', commented: 'comment-sent' };

export const notice = (id: string, text: string) =>
  markup`<p class="notice" id="${id}" tabindex="-1" hidden>${text}</p>`;

function commentForm(
  { preview }: SiteContext,
  href: string,
  { author, email, text, parent }: Partial<Submission> = {},
) {
  return markup`<form class="comment-form" method="post" action="${href}">
<input type="hidden" name="action" value="comment">${parent !== undefined && markup`<input type="hidden" name="parent" value="${parent}">`}
<label>Name <input name="author" value="${author}" required maxlength="${COMMENT_LIMITS.author}" autocomplete="name" dir="auto"></label>
<label>E-mail (optional, never shown) <input name="email" value="${email}" type="email" maxlength="${COMMENT_LIMITS.email}" autocomplete="email"></label>
<label class="wide">Comment <textarea name="text" rows="5" required maxlength="${COMMENT_LIMITS.text}" dir="auto">${text}</textarea></label>
<p class="wide"><button${preview && markup` type="button"`}>Send comment</button> <small>Plain text. It appears once it is approved.</small></p>
</form>`;
}

const nameOf = ({ author }: Comment) => author || 'Anonymous';

function commentHtml(site: SiteContext, comment: Comment) {
  const badge = comment.staff && markup`<span class="staff-badge">Staff</span>`;
  return markup`<div class="comment${comment.staff && ' staff'}">${badge}${byline(site, comment)}<p dir="auto">${comment.text}</p></div>\n`;
}

/** Every thread's button belongs to one form, which leads to the page for writing the reply. */
function threadHtml(site: SiteContext, { first, replies }: Thread, isOpen: boolean) {
  return markup`<div class="thread">
${commentHtml(site, first)}${replies.length > 0 && markup`<div class="replies">${replies.map((reply) => commentHtml(site, reply))}</div>`}
${isOpen && markup`<button class="reply" form="reply-form" name="parent" value="${first.id}" aria-label="Reply to ${nameOf(first)}">Reply</button>`}
</div>\n`;
}

export function commentsSection(site: SiteContext, { href, comments, commentsClosed }: Commented) {
  const isOpen = !commentsClosed && site.frame.comments === 'open';
  if (!isOpen && comments.length === 0) return markup``;
  const replyForm = markup`<form id="reply-form" method="post" action="${href}"><input type="hidden" name="action" value="reply"></form>`;
  return markup`<section class="comments" id="comments" aria-labelledby="comments-heading">
<h2 id="comments-heading">${comments.length > 0 ? counted(comments.length, 'comment') : 'Comments'}</h2>
${toThreads(comments).map((thread) => threadHtml(site, thread, isOpen))}
${isOpen && comments.length > 0 && replyForm}
${notice(NOTICES.commented, 'Thank you. Your comment is waiting for approval.')}
${isOpen ? commentForm(site, href) : markup`<p class="comments-closed">Comments are closed.</p>`}
</section>`;
}

export function replyPage(site: SiteContext, href: string, parent: Comment) {
  const title = `Reply to ${nameOf(parent)}`;
  return layout(
    site,
    { title },
    markup`<h1 dir="auto">${title}</h1>
${commentHtml(site, parent)}
${commentForm(site, href, { parent: parent.id })}
<p><a href="${href}#comments">Back to the article</a></p>`,
  );
}

/** Gives a refused comment back with the reason, so that nothing typed is lost. */
export const commentAgainPage = (site: SiteContext, href: string, typed: Submission, reason: string) =>
  layout(
    site,
    { title: 'Your comment was not sent' },
    markup`<h1>Your comment was not sent</h1>
<p class="problem" role="alert">${reason}</p>
${commentForm(site, href, typed)}
<p><a href="${href}">Back to the article</a></p>`,
  );
