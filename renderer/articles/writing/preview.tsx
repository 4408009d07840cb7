import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ArticleFields } from '../../../common/article';
import { queries } from '../../api';
import { Loaded } from '../../ui/states';
import classes from './writing.module.css';

/** The site's own page. An empty `sandbox` lets it run no script, send no form and open nothing. */
export function Preview({ fields }: { fields: ArticleFields }) {
  const page = useQuery(
    queries.site.preview.queryOptions({ input: fields, gcTime: 0, placeholderData: keepPreviousData }),
  );
  return (
    <Loaded query={page}>
      {(html) => <iframe className={classes.preview} title="Preview" sandbox="" srcDoc={html} />}
    </Loaded>
  );
}
