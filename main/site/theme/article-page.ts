import { decodeHTMLAttribute } from 'entities';
import type { ArticleFields } from '../../../common/article';
import { counted } from '../../../common/counted';
import { openingOf } from '../../articles/public-articles';
import { withBlocks } from './blocks';
import { commentsSection, notice, NOTICES, type Commented } from './comments';
import { byline, isoTime, layout, tagLinks, titleOf, type SiteContext } from './layout';
import { markup, type Markup } from './markup';
import { coverHtml, shareAddress, withResponsivePictures, type Pictures } from './pictures';
import { safeBody } from './safe-body';

interface ShownArticle extends ArticleFields, Commented {
  id: string;
  likes: number;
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

function responses(site: SiteContext, article: ShownArticle) {
  const { href, likes } = article;
  return markup`<form class="likes" method="post" action="${href}">
<input type="hidden" name="action" value="like">
<button${site.preview && markup` type="button"`}>Like</button> ${likeCount(likes)}
</form>
${notice(NOTICES.liked, 'Thank you for the like.')}
${notice(NOTICES.likedBefore, 'You have liked this before.')}
${commentsSection(site, article)}`;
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
