import { z } from 'zod';
import type { ArticleQuery } from '../../common/article-query';
import { querySchema } from '../articles/schemas';
import { readStoredFile, writePrivateFile } from '../stored-file';

const queriesFile = z.object({
  format: z.literal(1),
  queries: z.array(z.object({ name: z.string(), query: querySchema })),
});

/** Kept on this computer, so that they work offline and on a read-only connection. */
export function savedQueries(file: string) {
  const list = async () => (await readStoredFile(file, queriesFile))?.queries ?? [];
  return {
    list,
    /** Without a query, the name is forgotten. */
    async set(name: string, query?: ArticleQuery) {
      const others = (await list()).filter((saved) => saved.name !== name);
      const queries = [...others, ...(query ? [{ name, query }] : [])].sort((left, right) =>
        left.name.localeCompare(right.name),
      );
      await writePrivateFile(file, JSON.stringify({ format: 1, queries }, undefined, 2));
    },
  };
}
