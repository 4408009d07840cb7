import { counted } from '../../../common/counted';
import type { Comment } from '../../articles/comments';
import { COMMENT_LIMITS, type Submission } from '../../articles/engagement/submit-comment';
import { byline, layout, type SiteContext } from './layout';
import { markup } from './markup';

export interface Commented {
  href: string;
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
  { author, email, text }: Partial<Submission> = {},
) {
  return markup`<form class="comment-form" method="post" action="${href}">
<input type="hidden" name="action" value="comment">
<label>Name <input name="author" value="${author}" required maxlength="${COMMENT_LIMITS.author}" autocomplete="name" dir="auto"></label>
<label>E-mail (optional, never shown) <input name="email" value="${email}" type="email" maxlength="${COMMENT_LIMITS.email}" autocomplete="email"></label>
<label class="wide">Comment <textarea name="text" rows="5" required maxlength="${COMMENT_LIMITS.text}" dir="auto">${text}</textarea></label>
<p class="wide"><button${preview && markup` type="button"`}>Send comment</button> <small>Plain text. It appears once it is approved.</small></p>
</form>`;
}

export const commentsSection = (site: SiteContext, { href, comments }: Commented) =>
  markup`<section class="comments" id="comments" aria-labelledby="comments-heading">
<h2 id="comments-heading">${comments.length > 0 ? counted(comments.length, 'comment') : 'Comments'}</h2>
${comments.map(
  (comment) => markup`<div class="comment">${byline(site, comment)}<p dir="auto">${comment.text}</p></div>\n`,
)}
${notice(NOTICES.commented, 'Thank you. Your comment is waiting for approval.')}
${commentForm(site, href)}
</section>`;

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
