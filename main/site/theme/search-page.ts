import type { FoundArticle } from '../../search/public-search';
import type { Marked } from '../../search/snippets';
import { LONGEST_SEARCH } from '../../search/terms';
import { byline, layout, messagePage, titleOf, type SiteContext } from './layout';
import { paging, type Listing } from './list-pages';
import { markup, type Markup } from './markup';

/** Each order, and the word for it. */
const SORTS = {
  '': 'byMatch',
  date: 'byDate',
  views: 'byViews',
  likes: 'byLikes',
  comments: 'byComments',
  rank: 'byRank',
} as const;

interface SearchForm {
  words: string;
  tags: string;
  sort: string;
}

export interface SearchResults extends Listing {
  /** Those found by tags alone have nothing to mark. */
  posts: (Listing['posts'][number] & Partial<FoundArticle>)[];
  /** The server has only just started, and has not read every article. */
  isPartial?: boolean;
}

const marked = (pieces: Marked) =>
  markup`${pieces.map(({ text, isMatch }) => (isMatch ? markup`<mark>${text}</mark>` : text))}`;

function result(site: SiteContext, post: SearchResults['posts'][number]) {
  const { markedTitle, snippet = [{ text: post.excerpt, isMatch: false }] } = post;
  return markup`<article class="entry result">
<h2 dir="auto"><a href="${post.href}">${markedTitle && post.title.trim() ? marked(markedTitle) : titleOf(site, post)}</a></h2>
${post.kind === 'post' && byline(site, post)}
<p class="snippet" dir="auto">${marked(snippet)}</p>
</article>\n`;
}

const searchBox = ({ frame: { words } }: SiteContext, typed = '', more?: Markup) =>
  markup`<form class="search" role="search" action="/search">
<input type="search" name="q" value="${typed}" aria-label="${words.searchWords}" maxlength="${LONGEST_SEARCH}"${typed && markup` dir="auto"`}>
<button>${words.search}</button>${more}
</form>`;

function tagsAndOrder({ frame: { words } }: SiteContext, { tags, sort }: SearchForm) {
  const options = Object.entries(SORTS).map(
    ([value, word]) =>
      markup`<option value="${value}"${value === sort && markup` selected`}>${words[word]}</option>`,
  );
  return markup`<details${(tags !== '' || sort !== '') && markup` open`}>
<summary>${words.searchMore}</summary>
<div>
<label>${words.tags} <input type="search" name="tags" value="${tags}" aria-describedby="search-hint" dir="auto"></label>
<label>${words.order} <select name="sort">${options}</select></label>
<small id="search-hint">${words.searchHow}</small>
</div>
</details>`;
}

const results = (site: SiteContext, found: SearchResults, hrefOfPage: (page: number) => string) =>
  markup`${found.isPartial && markup`<p role="status">${site.frame.words.searchPartial}</p>`}
${found.posts.length === 0 && markup`<p class="standfirst">${site.frame.words.noMatch}</p>`}
${found.posts.map((post) => result(site, post))}${paging(site, found, hrefOfPage)}`;

export const notFoundPage = (site: SiteContext) =>
  messagePage(site, site.frame.words.notFound, site.frame.words.notFoundWhy, searchBox(site));

/** For a short link that has expired or is switched off. */
export const gonePage = (site: SiteContext) =>
  messagePage(site, site.frame.words.gone, site.frame.words.goneWhy, searchBox(site));

/** `found` is the results, or why the tags or the order were refused, or nothing before a search. */
export function searchPage(
  site: SiteContext,
  form: SearchForm,
  found: SearchResults | string | undefined,
  hrefOfPage: (page: number) => string,
) {
  const sought = (form.words.trim() || form.tags).slice(0, LONGEST_SEARCH);
  const title = site.frame.words.search;
  return layout(
    site,
    { title: sought ? `${title}: ${sought}` : title },
    markup`<div class="narrow">
<h1>${title}</h1>
${searchBox(site, form.words, tagsAndOrder(site, form))}
${typeof found === 'string' ? markup`<p class="problem" role="alert" dir="auto">${found}</p>` : found && results(site, found, hrefOfPage)}
</div>`,
  );
}
