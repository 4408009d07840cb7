import type { ArticleQuery } from '../../common/article-query';
import { countArticles, findArticles, findIds, type Range } from '../articles/query/find-articles';
import { listTags } from '../articles/tags';
import type { Database } from '../redis/database';
import { countTags, queryEntries } from './query-mirror';
import type { Workspace } from './workspace';

export interface Browsing {
  query: ArticleQuery;
  /** Words to find in titles and bodies. Redis has no index of words, so the mirror always answers this. */
  search: string;
}

function answer<Answer>(
  workspace: Workspace,
  { query, search }: Browsing,
  remote: (database: Database) => Promise<Answer>,
  local: (found: ReturnType<typeof queryEntries>) => Answer,
): Promise<Answer> {
  const fromMirror = async () => local(queryEntries(await workspace.entries(), query, search));
  return search.trim() ? fromMirror() : workspace.ask(remote, fromMirror);
}

export const browsePage = (workspace: Workspace, browsing: Browsing, range: Range) =>
  answer(
    workspace,
    browsing,
    (database) => findArticles(database, browsing.query, range),
    ({ page, total }) => ({ items: page(range.offset, range.limit), total }),
  );

export const browseTotal = (workspace: Workspace, browsing: Browsing) =>
  answer(
    workspace,
    browsing,
    (database) => countArticles(database, browsing.query),
    ({ total }) => total,
  );

export const browseIds = (workspace: Workspace, browsing: Browsing) =>
  answer(
    workspace,
    browsing,
    async (database) => {
      const limit = await countArticles(database, browsing.query);
      return (await findIds(database, browsing.query, { offset: 0, limit })).page.map(({ member }) => member);
    },
    ({ ids }) => ids(),
  );

export const browseTags = (workspace: Workspace) =>
  workspace.ask(listTags, async () => countTags(await workspace.entries()));
