import { useQuery } from '@tanstack/react-query';
import { shortUrl } from '../../common/link-address';
import { api, queries } from '../api';
import { notify, notifyFailure } from '../notices';

export const useBaseUrl = () => useQuery(queries.site.baseUrl.queryOptions()).data ?? '';

export function copyShortUrl(code: string): void {
  api.site
    .baseUrl()
    .then(async (baseUrl) => {
      await navigator.clipboard.writeText(shortUrl(baseUrl, code));
      notify(`Copied ${shortUrl(baseUrl, code)}`);
    })
    .catch(notifyFailure);
}
