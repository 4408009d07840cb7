import { z } from 'zod';
import { fieldsOf, type ArticleFields } from '../../../common/article';
import { defineFormat } from '../../../common/stored-format';
import type { Database } from '../../redis/database';
import { checkFields } from '../check-fields';
import { readArticle, type StoredArticle } from '../read-articles';
import type { ArticleWrite } from '../write-article';
import { digest, fieldsDigest } from './digests';
import type { Outcome, SourceArticle } from './source';
import { writeInSteps } from './write-in-steps';

const noteFormat = defineFormat({
  name: 'The note of the last import',
  schema: z.object({ text: z.string(), slug: z.string(), date: z.number(), extras: z.string() }).partial(),
});

/** Leaves out what the store and the scheduler change by themselves. */
const editorsDigest = (fields: ArticleFields) => fieldsDigest({ ...fields, slug: '', date: 0 });

/**
 * The header's `imported` field holds digests of what the last import brought. They tell whether the source has
 * changed since, and whether anyone has edited the article here.
 */
export async function storeImported(
  database: Database,
  source: SourceArticle,
  read: StoredArticle | undefined,
): Promise<Outcome> {
  const fields = checkFields(source.fields);
  const { id, aliases, counts, comments = [] } = source;
  const brought = {
    text: editorsDigest(fields),
    slug: fields.slug,
    date: fields.date,
    extras: digest([aliases, comments]),
  };

  const write = (article: Omit<ArticleWrite, 'id'>, note: Partial<typeof brought>) =>
    writeInSteps(
      database,
      { id, aliases, comments, editor: 'Import', imported: JSON.stringify(note), ...article },
      () => ({
        imported: JSON.stringify({ ...note, extras: '' }),
      }),
    );

  for (let before = read; ; before = await readArticle(database, id)) {
    if (!before) {
      if (await write({ before, fields, counts }, brought)) return 'created';
      continue;
    }
    if (before.raw.imported === JSON.stringify(brought)) return 'unchanged';

    // Without a readable note, the article counts as edited here, and keeps its text.
    const last = noteFormat.readJson(before.raw.imported ?? '{}').value ?? {};
    const textIsNew = brought.text !== (last.text ?? editorsDigest(before));
    const edited = editorsDigest(before) !== last.text;
    if (last.text === undefined && !textIsNew) return 'unchanged';
    const next = {
      ...(edited ? fieldsOf(before) : fields),
      slug:
        !edited && fields.slug !== last.slug && (!last.slug || before.slug === last.slug)
          ? fields.slug
          : before.slug,
      date:
        !edited && fields.date !== last.date && (!last.date || before.date === last.date)
          ? fields.date
          : before.date,
    };
    // An edited article stays marked as edited, whatever its source becomes.
    const note = edited ? { ...brought, text: last.text } : brought;
    if (JSON.stringify(note) === before.raw.imported) return 'kept';
    if (await write({ before, fields: next }, note)) {
      return edited && textIsNew ? 'kept' : 'updated';
    }
  }
}
