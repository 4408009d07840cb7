import { RubricError } from '../../../common/errors';
import { toRubricError } from '../../failures';
import type { SourceEntry } from './source';

export function refuse(reason: string): never {
  throw new RubricError('bad-input', reason);
}

/** Why one item cannot be read. Whatever else went wrong is thrown on. */
export function reasonOf(thrown: unknown): string {
  const { code, message } = toRubricError(thrown);
  if (code !== 'bad-input' && code !== 'refused') throw thrown;
  return message;
}

/** A bad item is skipped with its reason, and the import goes on. */
export function* orSkipped(item: string, entries: Iterable<SourceEntry>): Generator<SourceEntry> {
  try {
    yield* entries;
  } catch (error) {
    yield { skipped: { item, reason: reasonOf(error) } };
  }
}
