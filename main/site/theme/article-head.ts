import { decodeHTMLAttribute } from 'entities';
import type { ArticleFields } from '../../../common/article';
import { authorHref } from '../../../common/reserved-paths';
import { slugify } from '../../../common/slug';
import { openingOf } from '../../articles/public-articles';
import { emblemOf, property, type Head } from './head';
import { isoTime, titleOf, type SiteContext } from './layout';
import { markup, type Markup } from './markup';
import { sharedPicture, type Pictures } from './pictures';

type Described = ArticleFields & { href: string; updated?: number };

/** The cover, or else the first picture of the text. */
function pictureOf({ origin }: SiteContext, { cover, href }: Described, body: Markup, pictures: Pictures) {
  const first = /<img [^>]*?\bsrc="(?!data:)([^"]+)"/.exec(body.text)?.[1];
  return (
    sharedPicture(pictures, cover, origin + href) ??
    sharedPicture(pictures, { src: decodeHTMLAttribute(first ?? ''), alt: '' }, origin + href)
  );
}

function postData({ frame, origin }: SiteContext, { author, date, updated = 0, tags }: Described) {
  const slug = slugify(author);
  return {
    '@type': 'BlogPosting',
    datePublished: isoTime(date),
    dateModified: isoTime(Math.max(date, updated)),
    author: author
      ? { '@type': 'Person', name: author, url: slug ? origin + authorHref(slug) : undefined }
      : { '@type': 'Organization', name: frame.title },
    keywords: tags.length > 0 ? tags : undefined,
  };
}

export function articleHead(site: SiteContext, article: Described, body: Markup, pictures: Pictures): Head {
  const { href, noindex, date, tags } = article;
  const isPost = article.kind === 'post';
  const title = titleOf(site, article);
  const description = article.searchDescription || article.excerpt || openingOf(article.body);
  const picture = pictureOf(site, article, body, pictures);
  const postTags = [
    property('article:published_time', isoTime(date)),
    tags.map((tag) => property('article:tag', tag)),
  ];
  return {
    title,
    description,
    href,
    noindex,
    picture,
    hasProse: true,
    type: isPost ? 'article' : undefined,
    more: markup`${isPost && postTags}`,
    data: {
      ...(isPost ? postData(site, article) : { '@type': 'WebPage' }),
      headline: title,
      description: description || undefined,
      url: site.origin + href,
      image: picture?.address,
      inLanguage: site.frame.language,
      publisher: { '@type': 'Organization', name: site.frame.title, logo: emblemOf(site) },
    },
  };
}
