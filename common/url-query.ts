const CAMPAIGN = /^(utm_\w+|fbclid|gclid)=/;

/** An address such as /?p=12 may come with a campaign's parameters, which are no part of it. */
export function splitQuery(url: string): { query: string; own: string; campaign: string } {
  const start = url.indexOf('?');
  if (start < 0) return { query: '', own: '', campaign: '' };
  const query = url.slice(start + 1);
  const parameters = query.split('&');
  return {
    query,
    own: parameters.filter((parameter) => !CAMPAIGN.test(parameter)).join('&'),
    campaign: parameters.filter((parameter) => CAMPAIGN.test(parameter)).join('&'),
  };
}

/** Adds a query to the one that an address may have. */
export function withQuery(address: string, query: string): string {
  if (!query) return address;
  return address.replace(/^[^#]*/, (start) => `${start}${start.includes('?') ? '&' : '?'}${query}`);
}
