import { expect, it } from 'vitest';
import { makeCertificates } from '../support/certificates';
import { rubricJson } from '../support/cli';
import { startCluster } from '../support/redis-server';
import { scratchFile } from '../support/scratch';
import { expectWorking, failureOf, opened, stopping } from './connecting';

const certificates = makeCertificates();
const { settings } = certificates;

it('connects with a private authority and a client certificate, also from the command line', async () => {
  const { url } = stopping(await certificates.startRedis());
  await expectWorking(await opened({ url, ...settings }));
  const flags = ['--tls-ca', settings.tlsCa, '--tls-cert', settings.tlsCert];
  const env = { RUBRIC_TLS_KEY: settings.tlsKey, RUBRIC_TLS_PASSPHRASE: settings.tlsPassphrase };
  expect(await rubricJson(['articles', ...flags], { url, env })).toMatchObject({ total: 1 });
});

it('verifies the server, and says which step failed', async () => {
  const { url, port } = stopping(await certificates.startRedis());
  const stranger = makeCertificates().settings;
  const cases = [
    [{ url }, /No trusted authority/],
    [{ url, ...settings, tlsCa: stranger.tlsCa }, /No trusted authority/],
    [{ url: `rediss://127.0.0.1:${port}`, ...settings }, /for another name/],
    [{ url, tlsCa: settings.tlsCa }, /client certificate/],
    [{ url, ...stranger, tlsCa: settings.tlsCa }, /client certificate/],
    [{ url: `redis://localhost:${port}` }, /needs TLS/],
    [{ url: `redis://localhost:${port}`, ...settings }, /does not use TLS/],
    [{ url, ...settings, tlsPassphrase: undefined }, /needs its passphrase/],
    [{ url, ...settings, tlsKey: stranger.tlsKey }, /belong together/],
    [{ url, tlsCa: scratchFile('ca.pem', 'text') }, /holds no certificate/],
    [{ url, tlsCa: `${settings.tlsCa}.missing` }, /no such file/],
  ];
  for (const [given, reason] of cases) expect((await failureOf(given)).message).toMatch(reason);
});

it('reaches shards that announce numbers, by the name on their certificate', async () => {
  const { nodes } = stopping(await startCluster(['--tls-cluster', 'yes'], certificates.startRedis));
  const database = await opened({ url: nodes[0].url, ...settings });
  expect(database.shards()).toHaveLength(3);
  await expectWorking(database);
});

it('reaches a sentinel and its primary, each with a password of its own', async () => {
  const primary = stopping(await certificates.startRedis(['--requirepass', 'data']));
  const config = `sentinel monitor site 127.0.0.1 ${primary.port} 1\nsentinel auth-pass site data\nuser default on >watch +@all\nuser asker on >ask +sentinel|get-master-addr-by-name +sentinel|master +sentinel|sentinels\ntls-replication yes\n`;
  const sentinel = stopping(
    await certificates.startRedis(['--sentinel'], scratchFile('sentinel.conf', config)),
  );
  const given = { url: `rediss+sentinel://:data@localhost:${sentinel.port}/site/1`, ...settings };
  expect((await failureOf(given)).message).toMatch(/Give the sentinel password/);
  await expectWorking(await opened({ ...given, sentinelPassword: 'watch' }));
  const asUser = await opened({ ...given, url: `${given.url}?sentinel_user=asker`, sentinelPassword: 'ask' });
  expect(await asUser.redis.ping()).toBe('PONG');
});
