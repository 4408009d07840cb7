import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseAddress } from '../../main/redis/address';
import { openDatabase } from '../../main/redis/database';
import { startSession } from '../../main/redis/session';
import { serverIdentity } from '../../main/redis/settings';
import { rubric } from '../support/cli';
import { freePort, startRedis } from '../support/redis-server';
import { scratchFolder } from '../support/scratch';
import { failureOf, opened, stopping } from './connecting';

async function impostor(greeting) {
  const server = createServer((socket) =>
    socket
      .on('error', () => undefined)
      .resume()
      .write(greeting),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `redis://127.0.0.1:${server.address().port}`;
}

describe('an address', () => {
  it.each([
    [' Example.org ', { kind: 'server', endpoints: [{ host: 'example.org', port: 6379 }], database: 0 }],
    ['REDISS://u:p@ss/w@[::1]:7000/3', { tls: true, password: 'p@ss/w', shown: 'REDISS://u@[::1]:7000/3' }],
    ['redis+cluster://a:1, b:2', { kind: 'cluster', endpoints: [{ port: 1 }, { port: 2 }] }],
    ['redis+sentinel://a/site/2?sentinel_user=s', { group: 'site', database: 2, sentinelUser: 's' }],
    ['unix://:secret@/run/redis.sock?db=4', { path: '/run/redis.sock', database: 4, password: 'secret' }],
  ])('%s is read', (url, address) => expect(parseAddress(url)).toMatchObject(address));

  it.each([
    ['http://u:secret@host', /must start with/],
    ['redis://u:secret', /no valid host/],
    ['redis://u:secret@host:0', /port outside/],
    ['redis://u:secret%@host', /%25/],
    ['redis://u:secret@host/blog', /not a number/],
    ['redis://host?password=secret', /no parameter/],
    ['redis+sentinel://u:secret@host', /primary's name/],
    ['unix://', /no path/],
  ])('%s is refused without being quoted', async (url, reason) => {
    const { code, message } = await failureOf({ url });
    expect([code, message]).toEqual(['bad-input', expect.stringMatching(reason)]);
    expect(message).not.toContain('secret');
  });

  it('files drafts by the data that it leads to', () => {
    const identity = (url, ssh?) => serverIdentity({ url, ssh });
    expect(identity('rediss://a:b@LOCALHOST:6379/0', 'x@One:22')).toBe(identity('localhost', 'y@one'));
    const different = [
      identity('localhost'),
      identity('localhost/1'),
      identity('localhost', 'one'),
      identity('localhost', 'two'),
    ];
    expect(new Set(different).size).toBe(4);
  });
});

it('reaches a numbered database on a unix socket as an ACL user', async () => {
  const socket = path.join(scratchFolder(), 'redis.sock');
  const server = stopping(await startRedis(['--unixsocket', socket]));
  await server.call('acl', 'setuser', 'desk', 'on', '>secret', '~*', '+@all');
  const { redis } = await opened({ url: `unix://desk@${socket}?db=3`, password: 'secret' });
  await redis.set('key', 'value');
  expect(await redis.acl('WHOAMI')).toBe('desk');
  expect(await server.call('info', 'keyspace')).toContain('db3:keys=1');
});

it('says what is wrong with the place', async () => {
  const cases = [
    [`redis://127.0.0.1:${await freePort()}`, /Nothing is listening/],
    [`unix://${scratchFolder()}/none.sock`, /no such socket/],
    [`redis+cluster://127.0.0.1:${await freePort()}`, /Nothing is listening/],
    [`redis+sentinel://127.0.0.1:${await freePort()}/site`, /No sentinel answered.*Nothing is listening/],
    [await impostor('HTTP/1.1 400 Bad Request\r\n\r\n'), /another protocol/],
    [await impostor(''), /did not answer/],
    [(await impostor('')).replace('redis', 'rediss'), /Check that this port has TLS/],
  ];
  const messages = await Promise.all(cases.map(async ([url]) => (await failureOf({ url })).message));
  expect(messages).toEqual(cases.map(([, reason]) => expect.stringMatching(reason)));
});

it('says what the server refused', async () => {
  const server = stopping(await startRedis());
  await server.call('acl', 'setuser', 'narrow', 'on', '>secret', '+info');
  const host = `127.0.0.1:${server.port}`;
  const reason = async (url) => (await failureOf({ url })).message;
  expect(await reason(`redis://${host}/99`)).toMatch(/no database of that number/);
  expect(await reason(`redis://narrow:secret@${host}/1`)).toMatch(/Add \+select/);
  expect(await reason(`redis+cluster://${host}`)).toMatch(/not part of a cluster/);
  expect(await reason(`redis+sentinel://${host}/site`)).toMatch(/an ordinary Redis/);
  await server.call('config', 'set', 'requirepass', 'secret');
  expect(await reason(`redis://${host}`)).toMatch(/asks for a password/);
  expect(await reason(`redis://:wrong@${host}`)).toMatch(/refused the user or the password/);
});

it('prints no password, and takes one from the environment', async () => {
  const [guarded, renamed] = [
    await startRedis(['--requirepass', 'secret']),
    await startRedis(['--rename-command', 'auth', 'enter']),
  ].map(stopping);
  const withPassword = ({ url }) => url.replace('//', '//user:secret@');
  const runs = await Promise.all([
    rubric(['articles'], { url: withPassword(guarded) }),
    rubric(['articles'], { url: withPassword(renamed) }),
    rubric(['articles', `--rediss=${withPassword(guarded)}`]),
    rubric(['articles', '--help'], { url: withPassword(guarded) }),
    rubric(['articles'], { url: guarded.url, env: { RUBRIC_PASSWORD: 'secret' } }),
  ]);
  expect(runs.map(({ status }) => status)).toEqual([1, 1, 2, 0, 0]);
  expect(JSON.stringify(runs)).not.toContain('secret');
});

it('changes nothing with --read-only, and never takes the local server for a remote one', async () => {
  const server = stopping(await startRedis());
  const refused = await rubric(['links', 'add', 'https://example.org/', '--read-only'], server);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('read-only') });
  expect(await server.call('dbsize')).toBe(0);
  expect(await rubric(['articles', '--ssh', 'host'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('need --redis'),
  });
});

it('stays out of database 0 when its own is refused after a reconnection', async () => {
  const server = stopping(await startRedis());
  await server.call('acl', 'setuser', 'desk', 'on', '>secret', '~*', '+@all');
  const session = startSession(
    () => openDatabase({ url: `redis://desk:secret@127.0.0.1:${server.port}/2` }),
    () => undefined,
  );
  onTestFinished(session.close);
  await session.attempted;
  await server.call('acl', 'setuser', 'desk', '-select');
  await server.call('client', 'kill', 'user', 'desk');
  await expect
    .poll(session.state)
    .toMatchObject({ status: 'offline', reason: expect.stringContaining('select') });
  await server.call('acl', 'setuser', 'desk', '+select');
  await expect.poll(session.state).toEqual({ status: 'online' });
  expect(await session.database().redis.client('INFO')).toContain(' db=2 ');
});

it('dials again when its primary has become a replica', async () => {
  const [first, second] = [await startRedis(), await startRedis()].map(stopping);
  const { redis } = await opened(first);
  await first.call('replicaof', '127.0.0.1', second.port);
  const reconnected = once(redis, 'ready');
  await expect(redis.set('key', 'value')).rejects.toThrow('READONLY');
  await reconnected;
  await expect(redis.set('key', 'value')).rejects.toThrow('READONLY');
  expect(await redis.ping()).toBe('PONG');
});
