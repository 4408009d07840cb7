import { decodeHTMLAttribute } from 'entities';
import type { ArticleFields } from '../../../common/article';
import { counted } from '../../../common/counted';
import type { Comment } from '../../articles/comments';
import { COMMENT_LIMITS, type Submission } from '../../articles/engagement/submit-comment';
import { openingOf } from '../../articles/public-articles';
import { withBlocks } from './blocks';
import { byline, isoTime, layout, tagLinks, titleOf, type SiteContext } from './layout';
import { markup, type Markup } from './markup';
import { coverHtml, shareAddress, withResponsivePictures, type Pictures } from './pictures';
import { safeBody } from './safe-body';

interface ShownArticle extends ArticleFields {
  id: string;
  href: string;
  likes: number;
  /** Only approved ones. */
  comments: Pick<Comment, 'author' | 'date' | 'text'>[];
}

/** The server answers a form by sending the reader back to one of these, which shows only as the page's target. */
export const NOTICES = { liked: 'liked', likedBefore: 'liked-before', commented: 'comment-sent' };

const notice = (id: string, text: string) =>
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

const likeCount = (likes: number) => markup`<span class="like-count">${counted(likes, 'like')}</span>`;

/** A finished page with another number of likes. Nothing that follows the count on a page can pass for it. */
export function withLikes(page: Buffer, before: number, likes: number): Buffer {
  const old = Buffer.from(likeCount(before).text);
  const at = page.lastIndexOf(old);
  return Buffer.concat([
    page.subarray(0, at),
    Buffer.from(likeCount(likes).text),
    page.subarray(at + old.length),
  ]);
}

function responses(site: SiteContext, { href, likes, comments }: ShownArticle) {
  return markup`<form class="likes" method="post" action="${href}">
<input type="hidden" name="action" value="like">
<button${site.preview && markup` type="button"`}>Like</button> ${likeCount(likes)}
</form>
${notice(NOTICES.liked, 'Thank you for the like.')}
${notice(NOTICES.likedBefore, 'You have liked this before.')}
<section class="comments" id="comments" aria-labelledby="comments-heading">
<h2 id="comments-heading">${comments.length > 0 ? counted(comments.length, 'comment') : 'Comments'}</h2>
${comments.map(
  (comment) => markup`<div class="comment">${byline(site, comment)}<p dir="auto">${comment.text}</p></div>\n`,
)}
${notice(NOTICES.commented, 'Thank you. Your comment is waiting for approval.')}
${commentForm(site, href)}
</section>`;
}

function sharingTags(
  { origin }: SiteContext,
  { href, date, tags, kind }: ShownArticle,
  shown: string,
  pictures: Pictures,
) {
  const source = /<img [^>]*?\bsrc="(?!data:)([^"]+)"/.exec(shown)?.[1];
  const image = source && URL.parse(shareAddress(pictures, decodeHTMLAttribute(source)), origin + href)?.href;
  const property = (name: string, content: string) =>
    markup`<meta property="${name}" content="${content}">\n`;
  return markup`${[
    image && property('og:image', image),
    markup`<meta name="twitter:card" content="${image ? 'summary_large_image' : 'summary'}">\n`,
    kind === 'post' && [
      property('article:published_time', isoTime(date)),
      tags.map((tag) => property('article:tag', tag)),
    ],
  ]}`;
}

export async function articlePage(site: SiteContext, article: ShownArticle): Promise<Markup> {
  const title = titleOf(article);
  const pictures = await site.picturesOf([article]);
  const cover = withResponsivePictures(await safeBody(coverHtml(article.cover)), pictures, 'eager');
  const body = await withBlocks(withResponsivePictures(await safeBody(article.body), pictures), site.preview);
  const isPost = article.kind === 'post';
  return layout(
    site,
    {
      title,
      href: article.href,
      description: article.excerpt || openingOf(article.body),
      type: isPost ? 'article' : undefined,
      more: sharingTags(site, article, cover.text + body.text, pictures),
    },
    markup`<article>
<h1 dir="auto">${title}</h1>
${isPost && byline(site, article)}
<div class="prose" dir="auto">${cover}${body}</div>
${isPost && tagLinks(article.tags)}
</article>
${responses(site, article)}`,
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
