import { z } from 'zod';
import type { ArticleQuery } from '../../common/article-query';
import { defineFormat, valueOrThrow } from '../../common/stored-format';
import { querySchema } from '../articles/schemas';
import { readFormattedFile, writePrivateFile } from '../stored-file';
import { setApart } from './drafts';

const queriesFormat = defineFormat({
  name: 'The file of saved queries',
  schema: z.object({ queries: z.array(z.object({ name: z.string(), query: querySchema })) }),
  versionField: 'format',
});

/** Kept on this computer, so that they work offline and on a read-only connection. */
export function savedQueries(file: string) {
  async function list() {
    const reading = await readFormattedFile(file, queriesFormat);
    return reading ? valueOrThrow(reading, file).queries : [];
  }
  return {
    list,
    /** Without a query, the name is forgotten. A damaged file is set apart, and a new one begun. */
    async set(name: string, query?: ArticleQuery) {
      if ((await readFormattedFile(file, queriesFormat))?.problem === 'damaged') await setApart(file);
      const queries = (await list()).filter((saved) => saved.name !== name);
      if (query) queries.push({ name, query });
      queries.sort((left, right) => left.name.localeCompare(right.name));
      await writePrivateFile(file, JSON.stringify(queriesFormat.write({ queries }), undefined, 2));
    },
  };
}
