import { declareKeys } from './declare';

export const siteKeys = declareKeys({
  siteSettings: {
    template: 'site:settings',
    type: 'hash',
    holds: "The site's `title`, `description` and `baseUrl`, and the `version` of this format.",
  },
  countedBatches: {
    template: 'counted:{<slot>}:<writer>',
    type: 'hash',
    expires: true,
    holds:
      'The latest batch of counts that one running server has applied, so that a retry is not counted again.',
  },
});
