import { declareKeys } from './declare';

export const siteKeys = declareKeys({
  siteSettings: {
    template: 'site:settings',
    type: 'hash',
    holds:
      "A field for each of the site's settings, such as `title` and `baseUrl`; the name that it was last `countedAs`; and the `version` of this format.",
  },
  siteSecret: {
    template: 'site:secret',
    type: 'string',
    private: true,
    holds: 'What `site:visitor_secret` was in release 0.1.0. It is deleted on upgrade.',
  },
  visitorSecret: {
    template: 'site:visitor_secret',
    type: 'string',
    private: true,
    holds: 'The random key of the digests by which likes and comments know a visitor again.',
  },
  countedBatches: {
    template: 'counted:{<slot>}:<writer>',
    type: 'hash',
    expires: true,
    holds:
      'The latest batch of counts that one running server has applied, so that a retry is not counted again.',
  },
});
