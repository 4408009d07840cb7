/** A layout that is recognised without being named. */
export interface Layout {
  /** A quick sign of it, which no line in the combined format has. */
  sign: RegExp;
  /** As an nginx `log_format`. What follows it in a line is passed over. */
  format: string;
  /** It writes a dash for an agent that it was not told to record, which then says nothing about the visitor. */
  mayOmitAgent?: boolean;
}

const PROXY_MANAGER_REQUEST =
  '$status - $request_method $scheme $host "$request_uri" [Client $remote_addr] [Length $body_bytes_sent] [Gzip $gzip_ratio]';

export const LAYOUTS: Record<string, Layout> = {
  Traefik: {
    sign: /" \d+ "[^"]*" "[^"]*" \d+ms$/,
    format:
      '$client - $remote_user [$time_local] "$request" $status $bytes "$http_referer" "$http_user_agent"',
    mayOmitAgent: true,
  },
  'Nginx Proxy Manager, for a proxy host': {
    sign: /\] \[Sent-to /,
    format: `[$time_local] $upstream_cache_status $upstream_status ${PROXY_MANAGER_REQUEST} [Sent-to $server] "$http_user_agent" "$http_referer"`,
  },
  'Nginx Proxy Manager, for its other hosts': {
    sign: /\] \[Gzip /,
    format: `[$time_local] ${PROXY_MANAGER_REQUEST} "$http_user_agent" "$http_referer"`,
  },
  'AWS Application Load Balancer': {
    sign: /^(?:https?|h2|grpcs|wss?) \d{4}-/,
    format:
      '$type $time_iso8601 $balancer $client $target $request_time $target_time $response_time $status $target_status $received $sent "$request" "$http_user_agent"',
  },
};

/** The usual first columns of W3C logs, for lines that have been cut off from their `#Fields` directive. */
export const W3C_COLUMNS = {
  CloudFront:
    'date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) cs(User-Agent) cs-uri-query',
  IIS: 'date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip cs(User-Agent) cs(Referer) sc-status sc-substatus sc-win32-status time-taken',
};

/** What each field is called by nginx, Traefik, Cloudflare and W3C logs, and in the JSON that people write. The first wins. */
export const FIELD_NAMES = {
  time: [
    'time_iso8601',
    'time_local',
    'msec',
    'StartUTC',
    'EdgeStartTimestamp',
    'time',
    'timestamp',
    '@timestamp',
    'ts',
    'datetime',
    'date',
  ],
  request: ['request', 'request_line'],
  method: ['request_method', 'method', 'http_method', 'ClientRequestMethod', 'cs-method'],
  target: [
    'request_uri',
    'uri',
    'document_uri',
    'path',
    'request_path',
    'url',
    'ClientRequestURI',
    'ClientRequestPath',
    'cs-uri-stem',
    'cs-uri',
  ],
  query: ['args', 'query_string', 'query', 'cs-uri-query'],
  status: [
    'status',
    'status_code',
    'response_status',
    'response_code',
    'DownstreamStatus',
    'EdgeResponseStatus',
    'sc-status',
  ],
  client: [
    'remote_addr',
    'client_ip',
    'remote_ip',
    'ip',
    'client',
    'remote_address',
    'ClientHost',
    'ClientAddr',
    'c-ip',
  ],
  forwarded: [
    'http_cf_connecting_ip',
    'http_x_forwarded_for',
    'x_forwarded_for',
    'forwarded_for',
    'xff',
    'http_x_real_ip',
    'request_X-Forwarded-For',
    'cs(X-Forwarded-For)',
  ],
  agent: [
    'http_user_agent',
    'user_agent',
    'agent',
    'ua',
    'request_User-Agent',
    'ClientRequestUserAgent',
    'cs(User-Agent)',
  ],
  referrer: [
    'http_referer',
    'http_referrer',
    'referer',
    'referrer',
    'request_Referer',
    'ClientRequestReferer',
    'cs(Referer)',
  ],
  host: [
    'host',
    'http_host',
    'server_name',
    'vhost',
    'RequestHost',
    'ClientRequestHost',
    'x-host-header',
    'cs-host',
    'cs(Host)',
  ],
  purpose: ['http_sec_purpose', 'sec_purpose', 'http_purpose', 'request_Sec-Purpose'],
};
