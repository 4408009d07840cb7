import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createLineReader } from '../../main/traffic/files/lines';
import { createLineParser, LONGEST_LINE } from '../../main/traffic/formats/line';
import { describeRequest, LONGEST_PATH, pathOf, type Request } from '../../main/traffic/request';
import { FIREFOX, logLine } from '../support/log-lines';

const parse = createLineParser();
const time = Date.UTC(2015, 4, 17, 10, 5) / 1000;
const view = { time, client: '192.0.2.1', method: 'GET', target: '/a', status: 200, agent: FIREFOX };
const line = logLine('/a');

const nginxJson = JSON.stringify({
  time: '2015-05-17T15:35:03+05:30',
  remote_addr: '192.0.2.1',
  request: 'GET /a HTTP/1.1',
  status: '200',
  ua: FIREFOX,
});
const caddyJson = JSON.stringify({
  level: 'info',
  ts: time + 3.25,
  request: {
    remote_ip: '10.0.0.1',
    client_ip: '192.0.2.1',
    method: 'GET',
    uri: '/a',
    headers: { 'User-Agent': [FIREFOX] },
  },
  status: 200,
});

describe('the built-in layouts', () => {
  test.each([
    ['combined', line],
    ['virtual-host combined', `example.org:443 ${line}`],
    ['a user whose name has a space', line.replace('- -', '- ann lee')],
    ['a list of forwarded addresses', line.replace('192.0.2.1', '192.0.2.1, 10.0.0.1')],
    ['a syslog prefix', `May 17 23:59:59 web nginx[12]: ${line}`],
    ['an RFC 5424 prefix', `<190>1 2015-05-17T23:59:59Z web nginx - - -  ${line}`],
    ['a Compose prefix', `web-1  | ${line}`],
    ['a Kubernetes prefix', `2015-05-17T10:05:03.1Z stdout F ${line}`],
    ["Docker's own wrapping", JSON.stringify({ log: `${line}\n`, stream: 'stdout' })],
    ['extra fields', `${line} "10.0.0.1" rt=0.003 [cache] "HIT"`],
    ['nginx JSON', nginxJson],
    ['nginx JSON after a prefix', `web-1  | ${nginxJson}`],
    [
      'nginx JSON under other names',
      JSON.stringify({
        msec: `${time}.100`,
        clientIP: '192.0.2.1',
        request_method: 'GET',
        request_uri: '/a',
        Status: 200,
        http_user_agent: FIREFOX,
      }),
    ],
    ['Caddy JSON', caddyJson],
  ])('%s is read without being named', (_, text) => {
    expect(parse(text)).toMatchObject(view);
  });

  test.each(['crawler.example.org', '192.0.2.1:4291', '2001:db8::1', '[2001:db8::1]:4291'])(
    'the client %s is accepted',
    (client) => {
      expect(parse(logLine('/a', { client }))).toMatchObject({ ...view, client });
    },
  );

  test('the common format has no agent', () => {
    expect(parse(line.slice(0, line.indexOf(' "-"')))).toMatchObject({
      ...view,
      agent: undefined,
      cutOff: false,
    });
  });

  test('the escapes of nginx and Apache are undone', () => {
    expect(parse(logLine(String.raw`/caf\xC3\xA9/\"q\"`))).toMatchObject({
      target: '/café/"q"',
      agent: FIREFOX,
    });
  });

  test('a time is taken with its own offset, whatever the line before had', () => {
    const times = ['16:00:00 +0800', '16:00:01 +0000', '08:00:02 +0000', '04:30:03 -0330'];
    const hours = times.map(
      (clock) => (parse(logLine('/', { time: `17/May/2015:${clock}` })) as Request).time,
    );
    expect(hours.map((at) => new Date(at * 1000).getUTCHours())).toEqual([8, 16, 8, 8]);
  });

  test.each([
    ['hello', /no known layout/],
    [line.slice(0, 55), /cut off/],
    [logLine('/', { time: '31/Feb/2015:10:05:03 +0000' }), /not a real date/],
    [logLine('/', { time: '17/May/2015:25:05:03 +0000' }), /not a real date/],
    [logLine('/', { time: '2015-05-17 10:05:03' }), /no offset/],
    [line.replace(' 200 ', ' OK '), /status/],
    ['{"level":"info","ts":1716723772.6,"msg":"serving"}', /no request/],
    [nginxJson.slice(0, -9), /malformed/],
    [logLine(`/${'a'.repeat(LONGEST_LINE)}`), /longer than 65,536/],
  ])('unreadable line %# gives its reason', (text, reason) => {
    expect(parse(text)).toMatch(reason);
  });
});

describe('the layouts of proxies and clouds', () => {
  const stamp = '17/May/2015:10:05:03 +0000';
  const iso = '2015-05-17T10:05:03.123456Z';
  const target = '/a?utm_source=news';
  const iis = `2015-05-17 10:05:03 10.0.0.4 GET /a utm_source=news 443 - 192.0.2.1 ${FIREFOX.replaceAll(' ', '+')} - 200 0 0 15`;
  const cloudFront =
    `2015-05-17 10:05:03 FRA2 512 192.0.2.1 GET d1.cloudfront.net /a 200 - ${FIREFOX.replaceAll(' ', '%2520')} utm_source=news - Hit`.replaceAll(
      ' ',
      '\t',
    );
  const caddy = {
    request: { remote_ip: '192.0.2.1', method: 'GET', uri: target, headers: { 'User-Agent': [FIREFOX] } },
    status: 200,
  };
  const manager = `200 - GET https example.org "${target}" [Client 192.0.2.1] [Length 5] [Gzip -]`;

  test.each([
    ['Traefik', `${logLine(target)} 7 "blog@docker" "http://172.18.0.3:80" 2ms`],
    [
      'Traefik JSON',
      JSON.stringify({
        ClientHost: '192.0.2.1',
        DownstreamStatus: 200,
        OriginStatus: 0,
        RequestMethod: 'GET',
        RequestPath: target,
        StartUTC: iso,
        'request_User-Agent': FIREFOX,
        time: '2015-05-17T10:06:00Z',
      }),
    ],
    [
      "Caddy's console form",
      `2015/05/17 10:05:03.123\t\x1b[34mINFO\x1b[0m\thttp.log.access\thandled request\t${JSON.stringify(caddy)}`,
    ],
    ['Nginx Proxy Manager', `[${stamp}] - 502, 200 ${manager} [Sent-to blog] "${FIREFOX}" "-"`],
    ["Nginx Proxy Manager's other hosts", `[${stamp}] ${manager} "${FIREFOX}" "-"`],
    ['IIS', iis],
    ['CloudFront', cloudFront],
    [
      'Cloudflare Logpush',
      JSON.stringify({
        ClientIP: '192.0.2.1',
        ClientRequestMethod: 'GET',
        ClientRequestURI: target,
        ClientRequestUserAgent: FIREFOX,
        EdgeResponseStatus: 200,
        EdgeStartTimestamp: (time + 3) * 1e9,
      }),
    ],
  ])('%s is read without being named, with its query', (_, text) => {
    expect(parse(text)).toMatchObject({ ...view, target });
  });

  test("an AWS load balancer's line has its own status, and not its target's", () => {
    const text = `h2 ${iso} app/lb/1 192.0.2.1:4000 - -1 -1 -1 503 - 10 50 "GET https://example.org:443/a HTTP/2.0" "${FIREFOX}" - -`;
    expect(parse(text)).toMatchObject({ time, client: '192.0.2.1:4000', status: 503, agent: FIREFOX });
  });

  test('a W3C log is read by its latest #Fields, and its directives are no lines', () => {
    const parseW3c = createLineParser();
    const lines = ['#Version: 1.0', '#Fields: date time cs-uri-stem sc-status', '2015-05-17 10:05:03 /a 200'];
    lines.push('#Fields: sc-status cs-uri-stem time date', '404 /b 10:05:03 2015-05-17');
    expect(lines.map(parseW3c)).toMatchObject([
      undefined,
      undefined,
      { time, target: '/a' },
      undefined,
      { time, status: 404 },
    ]);
  });

  test("Traefik's default log, which records no agents, has people in it", () => {
    expect(describeRequest(parse(`${logLine('/a', { agent: '-' })} 1 "-" "-" 0ms`) as Request).kind).toBe(
      'view',
    );
  });

  test.each([
    ['10.0.0.5', '203.0.113.1', '203.0.113.1'],
    ['::ffff:172.16.0.1', '198.51.100.9, 203.0.113.1, 10.0.0.2', '203.0.113.1'],
    ['10.0.0.5', '-', '10.0.0.5'],
    ['10.0.0.5', 'HIT', '10.0.0.5'],
    ['192.0.2.1', '203.0.113.1', '192.0.2.1'],
  ])('the client %s with the forwarded address %s is the visitor %s', (client, forwarded, visitor) => {
    expect(parse(`${logLine('/a', { client })} "${forwarded}"`)).toMatchObject({ client: visitor });
  });
});

test('the quick reader of usual lines reads any line as the general parser does', () => {
  const forms = [line, `${logLine('/é?utm_source=a', { client: '10.0.0.1', agent: '' })} "203.0.113.1"`];
  const edit = fc.tuple(
    fc.nat(line.length),
    fc.nat(3),
    fc.constantFrom('', ' ', '"', '\\', '7', 'é', '] "', ','),
  );
  const reader = createLineReader('');
  const property = fc.property(fc.constantFrom(...forms), fc.array(edit, { maxLength: 2 }), (form, edits) => {
    const text = edits.reduce(
      (sum, [at, cut, added]) => sum.slice(0, at) + added + sum.slice(at + cut),
      form,
    );
    const parsed = parse(text);
    const expected =
      typeof parsed === 'string' ? parsed : parsed.cutOff ? 'The line is cut off.' : describeRequest(parsed);
    expect(reader.push(Buffer.from(`${text}\n`))[0].parsed).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

describe('an nginx log_format', () => {
  test.each([
    [
      '$time_iso8601|$remote_addr|$status|$request|$http_user_agent',
      `2015-05-17T10:05:03+00:00|192.0.2.1|200|GET /a HTTP/1.1|${FIREFOX}`,
    ],
    [
      '$time_local $remote_addr $request $status $http_user_agent',
      `17/May/2015:10:05:03 +0000 192.0.2.1 GET /a HTTP/2.0 200 ${FIREFOX}`,
    ],
    [
      String.raw`$msec\t$remote_addr:$remote_port\t$request_method\t$scheme://$host$uri$is_args$args\t${'${status}'}\t$http_user_agent`,
      `${time}.123\t192.0.2.1:80\tGET\thttps://example.org/a\t200\t${FIREFOX}`,
    ],
    [
      `log_format main escape=default '$remote_addr $upstream_addr <$time_local> '\n  '"$http_user_agent" $status $request_uri';`,
      `web-1  | 192.0.2.1 10.0.0.1:80, 10.0.0.2:80 <17/May/2015:10:05:03 +0000> "${FIREFOX}" 200 /a`,
    ],
  ])('%s', (format, text) => {
    expect(createLineParser(format)(text)).toMatchObject(view);
  });

  test('one that lacks a needed variable is refused, naming what is missing', () => {
    expect(() => createLineParser('$remote_addr $request $status')).toThrow(/has no time/);
  });
});

describe('a page view', () => {
  const kindOf = (text: string) => {
    const request = parse(text) as Request;
    return describeRequest(request).kind;
  };

  test.each([
    ['view', logLine('/a?file=b.png')],
    ['view', logLine('/v1.2/notes.html', { status: 304 })],
    ['static', logLine('/Logo.PNG?v=2')],
    ['bot', logLine('/a', { agent: 'Mozilla/5.0 (compatible; Googlebot/2.1)' })],
    ['bot', logLine('/a', { agent: '-' })],
    ['redirect', logLine('/a', { status: 301 })],
    ['error', logLine('/a', { status: 404 })],
    ['error', line.replace('GET /a HTTP/1.1" 200', String.raw`\x16\x03\x01" 400`)],
    ['other', logLine('/a', { method: 'POST' })],
    ['other', logLine('/a', { method: 'HEAD' })],
    ['other', logLine('/socket', { status: 101 })],
    ['other', line.slice(0, line.lastIndexOf('-') + 1)],
  ])('case %# is of the kind %s', (kind, text) => {
    expect(kindOf(text)).toBe(kind);
  });

  test('has a path of limited length without query or origin', () => {
    expect(['/a?b=c', 'http://example.org/a#b', 'http://example.org'].map(pathOf)).toEqual(['/a', '/a', '/']);
    expect(pathOf('/'.repeat(9000))).toHaveLength(LONGEST_PATH + 1);
  });
});

describe('any text', () => {
  const custom = createLineParser('$remote_addr $a$b [$time_local] $request $status "$http_user_agent"');
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('"', '\\', ' ', '] "', '{"', '}', 'null', '-'),
  );
  const damaged = fc
    .tuple(fc.constantFrom(line, nginxJson, caddyJson), fc.nat(250), fc.nat(20), piece)
    .map(([text, at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed));

  test('gives a sound request or a reason', () => {
    const sound = (parsed: Request | string) =>
      typeof parsed === 'string'
        ? parsed.endsWith('.')
        : Number.isInteger(parsed.time) &&
          /^\d{1,3}$/.test(String(parsed.status)) &&
          typeof parsed.target === 'string';
    const property = fc.property(fc.oneof(damaged, piece), (text) => {
      expect([parse(text), custom(text)].every(sound)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 10_000 });
  });

  test.each(['\\', '"', ' ', ', ', '\\"', '{"a":', '{ ', '] "', '\\x41'])(
    'made of %j up to the limit ends',
    (unit) => {
      const filler = unit.repeat(Math.floor((LONGEST_LINE - 100) / unit.length));
      for (const text of [filler, `a - - [b] "${filler}`, `${filler} [b] "c" 200 1`])
        expect(custom(text)).toBeTypeOf('string');
    },
  );
});
