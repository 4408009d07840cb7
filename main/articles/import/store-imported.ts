import { createHash } from 'node:crypto';
import { fieldsOf, type ArticleFields } from '../../../common/article';
import type { Database } from '../../redis/database';
import { checkFields } from '../check-fields';
import { readArticle, type StoredArticle } from '../read-articles';
import { writeArticle } from '../write-article';
import type { SourceArticle } from './source';

/** `kept`: the source has changed, but so has the article here, whose text stays. */
export type Outcome = 'created' | 'updated' | 'unchanged' | 'kept';

const digest = (value: unknown) =>
  createHash('sha1').update(JSON.stringify(value)).digest('base64url').slice(0, 12);

/** Leaves out what the store and the scheduler change by themselves. */
const editorsDigest = (fields: ArticleFields) =>
  digest(
    fieldsOf({
      ...fields,
      slug: '',
      date: 0,
      status: fields.status === 'scheduled' ? 'published' : fields.status,
    }),
  );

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
  const { id, aliases, comments = [] } = source;
  const brought = {
    text: editorsDigest(fields),
    slug: fields.slug,
    date: fields.date,
    extras: digest([aliases, comments]),
  };
  const imported = JSON.stringify(brought);

  for (let before = read; ; before = await readArticle(database, id)) {
    if (!before) {
      if (await writeArticle(database, { ...source, before, fields, imported, editor: 'Import' }))
        return 'created';
      continue;
    }
    if (before.raw.imported === imported) return 'unchanged';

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
    const note = edited ? JSON.stringify({ ...brought, text: last.text }) : imported;
    if (note === before.raw.imported) return 'kept';
    if (
      await writeArticle(database, {
        id,
        before,
        fields: next,
        aliases,
        comments,
        imported: note,
        editor: 'Import',
      })
    ) {
      return edited && textIsNew ? 'kept' : 'updated';
    }
  }
}
