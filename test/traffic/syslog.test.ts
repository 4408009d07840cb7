import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../main/redis/database';
import { LONGEST_LINE } from '../../main/traffic/formats/line';
import { saveSite } from '../../main/traffic/sites';
import { createFramer } from '../../main/traffic/syslog/framing';
import { MOST_CONNECTIONS, startSyslogListener } from '../../main/traffic/syslog/listener';
import { contentOf } from '../../main/traffic/syslog/message';
import { visitReport } from '../../main/visits/report';
import { topPages } from '../../main/traffic/top-pages';
import { useDatabase } from '../support/database';
import { asLog, logLine, MAY_17 } from '../support/log-lines';
import { DURABLE, startRedis } from '../support/redis-server';

const line = logLine('/a');
const HEADERS = [
  '<190>Jan  2 10:15:38 web nginx: ',
  '<190>Jan  2 10:15:38 nginx: ',
  '<190>Jan 12 10:15:38 web nginx[42]: ',
  '<133>Jan  2 04:45:38 relay nginx-access ',
  '<190>2027-01-02T10:15:38+00:00 web nginx: ',
  '<190>1 2027-01-02T10:15:38+00:00 web nginx - - -  ',
  '<190>1 2027-01-02T10:15:38.003Z web nginx 42 ID7 [a@1 b="c\\] \\"d"][e@1] \ufeff',
  '<13>',
  '',
];
const byOctets = (message: string) => `${Buffer.byteLength(message)} ${message}`;

function framed(stream: Buffer, chunkSize: number): string[] {
  const messages: string[] = [];
  const framer = createFramer((message) => messages.push(message));
  for (let at = 0; at < stream.length; at += chunkSize) framer.push(stream.subarray(at, at + chunkSize));
  framer.end();
  return messages;
}

test.each(HEADERS)('the header %j is taken off', (header) => {
  expect(contentOf(header + line)).toBe(line);
});

describe('framing', () => {
  test('messages come out as they went in, however they are framed and cut', () => {
    const text = fc.string({ unit: 'grapheme' }).map((content) => `<1>${content}`);
    const property = fc.property(
      fc.array(fc.tuple(text, fc.boolean())),
      fc.integer({ min: 1, max: 40 }),
      (sent, size) => {
        const stream = sent
          .map(([message, octets]) => (octets ? byOctets(message) : `${message}\n`))
          .join('');
        expect(framed(Buffer.from(stream), size)).toEqual(sent.map(([message]) => message));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('any bytes give the same messages however they are cut', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('\n', '3 <', '999999999 <', '0', ...HEADERS),
    );
    const property = fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), (pieces, size) => {
      const stream = Buffer.from(pieces.join(''));
      expect(framed(stream, size).map(contentOf)).toEqual(framed(stream, 10_000).map(contentOf));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([(message: string) => `${message}\n`, byOctets])(
    'of a huge message little is kept (%#)',
    (frame) => {
      const messages = framed(Buffer.from(frame(`<1>${'x'.repeat(3_000_000)}`) + frame('<1>next')), 65_536);
      expect(messages.map(({ length }) => length > LONGEST_LINE && length < 400_000)).toEqual([true, false]);
      expect(messages[1]).toBe('<1>next');
    },
  );
});

describe('the listener', () => {
  const fixture = useDatabase();
  const listen = (port = 0) => startSyslogListener(fixture.database, { port, site: 'blog' });
  const top = (database = fixture.database) => topPages(database, { site: 'blog', range: MAY_17, limit: 1 });
  const sendTcp = (port: number, text: string) =>
    once(connect(port, '127.0.0.1').end(text).resume(), 'close');

  test("counts every form over UDP and TCP, at the line's time and not the header's", async () => {
    const { port } = await listen();
    const messages = HEADERS.map((header) => header + line);
    const udp = createSocket('udp4').unref();
    for (const message of messages) udp.send(message, port, '127.0.0.1');
    await sendTcp(port, messages.join('\n'));
    await sendTcp(
      port,
      messages
        .filter((message) => message.startsWith('<'))
        .map(byOctets)
        .join(''),
    );
    await expect.poll(top).toEqual([{ path: '/a', views: 3 * HEADERS.length - 1 }]);
  });

  test('reports what it cannot read, and counts a message that a relay cut short as a request only', async () => {
    const { port, status, close } = await listen();
    await sendTcp(port, asLog(['<13>Jan  2 10:15:38 web cron: hello', line.slice(0, -9), line]));
    await close();
    expect(status()).toMatchObject({ accepted: 2, rejected: 1, problems: [{ line: 1 }] });
    expect(await top()).toEqual([{ path: '/a', views: 1 }]);
  });

  test("uses the site's log format", async () => {
    await saveSite(fixture.database, { name: 'blog', logFormat: '$request_uri|$status|$time_iso8601' });
    await sendTcp((await listen()).port, `${HEADERS[0]}/b|200|2015-05-17T10:00:00Z\n`);
    await expect.poll(top).toEqual([{ path: '/b', views: 1 }]);
  });

  test('takes nothing from an HTTP request', async () => {
    const { port, status } = await listen();
    await expect(
      fetch(`http://127.0.0.1:${port}/`, { method: 'POST', body: asLog([line]) }),
    ).rejects.toThrow();
    expect(status().accepted).toBe(0);
  });

  test('closes connections past its limit and serves the others', async () => {
    const { port } = await listen();
    const sockets = [];
    for (let count = 0; count <= MOST_CONNECTIONS; count++) {
      sockets.push(connect(port, '127.0.0.1').resume());
      await once(sockets[count]!, 'connect');
    }
    await expect.poll(() => sockets.filter(({ closed }) => closed).length).toBe(1);
    sockets[0]!.write(asLog([line]));
    await expect.poll(top).toEqual([{ path: '/a', views: 1 }]);
  });

  test('says so when its port is taken, and makes no site', async () => {
    const { database } = fixture;
    const taken = { port: (await listen()).port, site: 'other', timeZone: 'Asia/Kolkata' };
    await expect(startSyslogListener(database, taken)).rejects.toThrow(/port is in use/);
    expect(await database.redis.hkeys(database.keys.trafficSites())).toEqual(['blog']);
  });

  test('makes a TCP sender wait out an outage of Redis, and loses nothing', async () => {
    const server = await startRedis(DURABLE);
    const database = await openDatabase({ url: server.url });
    try {
      const { port, status, close } = await startSyslogListener(database, { port: 0, site: 'blog' });
      await server.stop();
      const sent = sendTcp(port, asLog(Array.from({ length: 60_000 }, (_, n) => logLine(`/${n}`))));
      await expect.poll(() => status().accepted).toBeGreaterThan(10_000);
      expect(status().accepted).toBeLessThan(60_000);
      await server.start();
      await sent;
      await close();
      expect((await visitReport(database, { site: 'blog', range: MAY_17 })).total).toBe(60_000);
    } finally {
      await database.close();
      await server.stop();
    }
  });
});
