import { fieldsOf, type ArticleFields } from '../../../common/article';
import type { Database } from '../../redis/database';
import { checkFields } from '../check-fields';
import { readArticle, type StoredArticle } from '../read-articles';
import type { ArticleWrite } from '../write-article';
import { digest, fieldsDigest } from './digests';
import type { Outcome, SourceArticle } from './source';
import { writeInSteps } from './write-in-steps';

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

    const last = JSON.parse(before.raw.imported ?? '{}') as Partial<typeof brought>;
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
