import type { FoundArticle } from '../../search/public-search';
import type { Marked } from '../../search/snippets';
import { LONGEST_SEARCH } from '../../search/terms';
import { byline, layout, titleOf, type SiteContext } from './layout';
import { paging, type Listing } from './list-pages';
import { markup } from './markup';

const SORTS = {
  '': 'Best match',
  date: 'Newest',
  views: 'Most viewed',
  likes: 'Most liked',
  comments: 'Most discussed',
  rank: 'Most popular',
};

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
<h2 dir="auto"><a href="${post.href}">${markedTitle && post.title.trim() ? marked(markedTitle) : titleOf(post)}</a></h2>
${post.kind === 'post' && byline(site, post)}
<p class="snippet" dir="auto">${marked(snippet)}</p>
</article>\n`;
}

function searchForm({ words, tags, sort }: SearchForm) {
  const options = Object.entries(SORTS).map(
    ([value, label]) =>
      markup`<option value="${value}"${value === sort && markup` selected`}>${label}</option>`,
  );
  return markup`<form class="search" role="search" action="/search">
<label>Words <input type="search" name="q" value="${words}" maxlength="${LONGEST_SEARCH}" dir="auto"></label>
<button>Search</button>
<details${tags !== '' && markup` open`}>
<summary>Tags and order</summary>
<label>Tags <input type="search" name="tags" value="${tags}" aria-describedby="search-hint" dir="auto"></label>
<label>Order <select name="sort">${options}</select></label>
<small id="search-hint">Combine tags with AND, OR, NOT and parentheses. Put a tag of several words in quotes.</small>
</details>
</form>`;
}

const results = (site: SiteContext, found: SearchResults, hrefOfPage: (page: number) => string) =>
  markup`${found.isPartial && markup`<p role="status">Older posts are still being added to the search. Try again in a minute.</p>`}
${found.posts.length === 0 && markup`<p>No post matches.</p>`}
${found.posts.map((post) => result(site, post))}${paging(found, hrefOfPage)}`;

/** `found` is the results, or why the tags or the order were refused, or nothing before a search. */
export function searchPage(
  site: SiteContext,
  form: SearchForm,
  found: SearchResults | string | undefined,
  hrefOfPage: (page: number) => string,
) {
  const sought = (form.words.trim() || form.tags).slice(0, LONGEST_SEARCH);
  return layout(
    site,
    { title: sought ? `Search: ${sought}` : 'Search' },
    markup`<h1>Search</h1>
${searchForm(form)}
${typeof found === 'string' ? markup`<p class="problem" role="alert">${found}</p>` : found && results(site, found, hrefOfPage)}`,
  );
}
