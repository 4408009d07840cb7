import type { ArticleQuery } from '../../common/article-query';
import { RubricError } from '../../common/errors';
import { htmlAnswer, type Answer } from './answer';
import { LAST_SEARCH_PAGE, parseSearch } from './search';
import type { createSlowLane } from './slow-lane';
import type { SiteContext } from './theme/layout';
import type { Listing } from './theme/list-pages';
import { searchPage } from './theme/search-page';

interface SearchParts {
  /** One page of the posts that match a tag query. */
  list: (query: Partial<ArticleQuery>, page: number) => Promise<Listing>;
  lane: ReturnType<typeof createSlowLane>;
}

export function createSearchRoute({ list, lane }: SearchParts) {
  return async (site: SiteContext, parameters: URLSearchParams, page: number): Promise<Answer> => {
    const form = { tags: parameters.get('tags') ?? '', sort: parameters.get('sort') ?? '' };
    const hrefOfPage = (number: number) =>
      `/search?${new URLSearchParams({ ...Object.fromEntries(parameters), page: String(number) }).toString()}`;
    try {
      const query = parseSearch(parameters, page);
      const listing = await lane(() => list(query, page));
      listing.hasMore &&= page < LAST_SEARCH_PAGE;
      return htmlAnswer(searchPage(site, form, listing, hrefOfPage));
    } catch (error) {
      if (!(error instanceof RubricError && error.code === 'bad-input')) throw error;
      return htmlAnswer(searchPage(site, form, error.message, hrefOfPage), 400);
    }
  };
}
