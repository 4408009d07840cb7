import type { Database } from '../../redis/database';
import { checkFields } from '../check-fields';
import { readArticle, type StoredArticle } from '../read-articles';
import { lastOperation } from '../write-article';
import { digest, fieldsDigest } from './digests';
import type { Outcome, SourceArticle } from './source';
import { writeInSteps } from './write-in-steps';

/** An import notes what it brought as this device's operation, which leaves the header as it was exported. */
const DEVICE = 'export';

/**
 * Stores an article of Rubric's own export. One that is here already is replaced only if nobody has edited it since
 * it was exported or imported. On the server that it came from, comments are left alone: one that is missing there
 * was deleted by a moderator.
 */
export async function storeExported(
  database: Database,
  source: SourceArticle,
  read: StoredArticle | undefined,
): Promise<Outcome> {
  const { id, aliases, comments, exported } = source;
  const fields = checkFields(source.fields);
  const text = fieldsDigest(fields);
  const extras = digest([aliases, comments]);
  const operation = { device: DEVICE, id: `${text} ${extras}` };
  const unfinished = () => ({ operation: { device: DEVICE, id: `${text} unfinished` } });

  for (let before = read; ; before = await readArticle(database, id)) {
    if (!before) {
      if (await writeInSteps(database, { ...source, before, fields, operation }, unfinished))
        return 'created';
      continue;
    }
    const [lastText, lastExtras = extras] = (await lastOperation(database, id, DEVICE))?.split(' ') ?? [];
    const here = fieldsDigest(before);
    const textIsNew = ![here, lastText].includes(text);
    if (!textIsNew && lastExtras === extras) return 'unchanged';
    if (textIsNew && here !== exported && here !== lastText) return 'kept';
    const write = {
      id,
      before,
      editor: 'Import',
      fields: textIsNew ? fields : before,
      ...(lastText !== undefined && { operation }),
      ...(lastExtras !== extras && { aliases, comments }),
    };
    if (await writeInSteps(database, write, unfinished)) return 'updated';
  }
}
