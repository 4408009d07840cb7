import { declareKeys } from './declare';

export const trafficKeys = declareKeys({
  trafficHourly: {
    template: '{<site>}:hourly:<hour>',
    type: 'zset',
    base: true,
    expires: true,
    holds: 'Page → views in one UTC hour, `YYYY:MM:DD:HH`.',
  },
  trafficDaily: {
    template: '{<site>}:daily:<day>',
    type: 'zset',
    base: true,
    expires: true,
    holds: "Page → views in one day of the site's time zone, `YYYY:MM:DD`.",
  },
  trafficVisits: {
    template: 'traffic:{<site>}:visits:<day>',
    type: 'hash',
    expires: true,
    holds: "One UTC day's requests as blocks of rows or totals, and the fingerprints of its log lines.",
  },
  trafficVisitDays: {
    template: 'traffic:{<site>}:days',
    type: 'hash',
    expires: true,
    holds: 'The UTC days that have blocks, as its fields.',
  },
  trafficListener: {
    template: 'traffic:{<site>}:listener',
    type: 'string',
    expires: true,
    private: true,
    holds: "Present while a syslog listener counts the site. Servers then leave a proxy's requests to it.",
  },
  trafficMinutely: {
    template: 'traffic:{<site>}:pages:<minute>',
    type: 'zset',
    expires: true,
    holds: 'Page → views in one recent UTC minute, `YYYY:MM:DD:HH:MM`.',
  },
  trafficCounts: {
    template: 'traffic:{<site>}:counts:<window>',
    type: 'hash',
    expires: true,
    holds:
      'From release 0.1.0: requests by kind and status, and views by country, browser and device, in a minute, hour or day.',
  },
  trafficReferrers: {
    template: 'traffic:{<site>}:referrers:<window>',
    type: 'zset',
    expires: true,
    holds: 'From release 0.1.0: referring host → views in a minute, hour or day.',
  },
  trafficMissing: {
    template: 'traffic:{<site>}:missing:<window>',
    type: 'zset',
    expires: true,
    holds: 'Path → requests answered with 404 in a minute, hour or day.',
  },
  trafficVisitors: {
    template: 'traffic:{<site>}:visitors:<window>',
    type: 'hyperloglog',
    expires: true,
    holds: 'The addresses behind the views of a minute, hour or day, in a form that can only be counted.',
  },
  trafficLog: {
    template: 'traffic:{<site>}:log:<id>',
    type: 'string',
    expires: true,
    holds:
      'From release 0.1.0: how many lines of one log are counted, and checksums by which it is known again.',
  },
  trafficDayLogs: {
    template: 'traffic:{<site>}:logs:<day>',
    type: 'hash',
    expires: true,
    holds: 'From release 0.1.0: the ids of the logs that have lines of one UTC day.',
  },
  trafficLive: {
    template: 'traffic:{<site>}:live:<day>',
    type: 'string',
    expires: true,
    holds: 'One byte for each minute of a UTC day: `1` if syslog or the server counted requests in it.',
  },
  trafficSites: {
    template: 'traffic:sites',
    type: 'hash',
    holds: 'Site → its time zone, retention, budget, domain and log format, as JSON.',
  },
});
