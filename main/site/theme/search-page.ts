import { layout, type SiteContext } from './layout';
import { list, type Listing } from './list-pages';
import { markup } from './markup';

const SORTS = {
  date: 'Newest',
  views: 'Most viewed',
  likes: 'Most liked',
  comments: 'Most discussed',
  rank: 'Most popular',
};

export interface SearchForm {
  tags: string;
  sort: string;
}

/** `found` is the results, or why the search was refused. */
export function searchPage(
  site: SiteContext,
  form: SearchForm,
  found: Listing | string,
  hrefOfPage: (page: number) => string,
) {
  const options = Object.entries(SORTS).map(
    ([value, label]) =>
      markup`<option value="${value}"${value === form.sort && markup` selected`}>${label}</option>`,
  );
  const results =
    typeof found === 'string'
      ? markup`<p class="problem" role="alert">${found}</p>`
      : markup`${found.posts.length === 0 && markup`<p>No post matches.</p>`}${list(site, found, hrefOfPage)}`;
  return layout(
    site,
    { title: form.tags ? `Search: ${form.tags}` : 'Search' },
    markup`<h1>Search by tags</h1>
<form class="search" role="search" action="/search">
<label>Tags <input type="search" name="tags" value="${form.tags}" aria-describedby="search-hint" dir="auto"></label>
<label>Order <select name="sort">${options}</select></label>
<button>Search</button>
<small id="search-hint">Combine tags with AND, OR, NOT and parentheses. Put a tag of several words in quotes.</small>
</form>
${results}`,
  );
}
