import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ArticleFields } from '../../common/article';
import { articlePath, isAssignedSlug, slugStem } from '../../common/slug';
import { queries } from '../api';
import { useScreenParams } from '../navigation';

interface AddressNoteProps {
  fields: ArticleFields;
  /** The slug that the editor last asked for, if they have typed one since they opened the article. */
  asked?: string;
}

/** Says why the open article has not got, or will not get, the address that its editor would expect. */
export function AddressNote({ fields: { kind, slug, title }, asked }: AddressNoteProps) {
  const { id = '' } = useScreenParams();
  // A slug of the editor's own may have got its number while the article was closed, as when the scheduler publishes.
  const unnumbered = isAssignedSlug(slug, { slug: '', title }) ? '' : slug.replace(/-\d$/, '');
  const wanted = { slug: asked ?? unnumbered, title };
  const enabled = (wanted.slug || title) !== '' && isAssignedSlug(slug, wanted);
  const address = articlePath(kind, slugStem(wanted));
  const { data } = useQuery(queries.site.addressHolder.queryOptions({ input: { id, address }, enabled }));
  if (!enabled || !data) return null;
  return (
    <Text size="xs" c="var(--warning)" role="status" style={{ overflowWrap: 'anywhere' }}>
      {data}{' '}
      {slug === '' || slug === slugStem(wanted)
        ? 'This slug will get a number.'
        : 'So this slug has a number.'}
    </Text>
  );
}
