import { sameField, type ArticleFields, type FieldName, type FieldValue } from '../../../common/article';
import { formatDateTime } from '../../ui/format';
import { BodyDiff, WordDiff } from './text-diff';

/** A field's value as people read it. */
export function fieldText(value: FieldValue | boolean): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'number') return value ? formatDateTime(value) : '';
  return Object.values(value).filter(Boolean).join(', ');
}

interface FieldsDiffProps {
  names: FieldName[];
  before: ArticleFields;
  after: ArticleFields;
}

/** Those of the named fields that differ, and then the body. */
export function FieldsDiff({ names, before, after }: FieldsDiffProps) {
  const changed = names.filter((name) => name !== 'body' && !sameField(before, after, name));
  return (
    <>
      {changed.map((name) => (
        <WordDiff key={name} before={fieldText(before[name])} after={fieldText(after[name])} />
      ))}
      <BodyDiff before={before.body} after={after.body} />
    </>
  );
}
