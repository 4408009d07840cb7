import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { freePort, startRedis, type TestServer } from './redis-server';
import { scratchFolder } from './scratch';

/** A new authority, and a server's and a client's certificate that it has signed. The server's is for `localhost`. */
export function makeCertificates() {
  const folder = scratchFolder();
  function issue(name: string, ...args: string[]) {
    const [cert, key] = [path.join(folder, `${name}.crt`), path.join(folder, `${name}.key`)];
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -days 2'.split(' ');
    execFileSync('openssl', [...request, '-subj', `/CN=${name}`, '-out', cert, '-keyout', key, ...args], {
      stdio: 'pipe',
    });
    return { cert, key };
  }
  const authority = issue('authority', '-nodes');
  const signed = ['-CA', authority.cert, '-CAkey', authority.key, '-addext', 'basicConstraints=CA:FALSE'];
  const server = issue('server', ...signed, '-nodes', '-addext', 'subjectAltName=DNS:localhost');
  const client = issue('client', ...signed, '-passout', 'pass:open sesame');

  return {
    settings: {
      tlsCa: authority.cert,
      tlsCert: client.cert,
      tlsKey: client.key,
      tlsPassphrase: 'open sesame',
    },
    /** Its `url` and `port` have TLS and want a client certificate; `call` goes to a plain port. */
    async startRedis(args: string[] = [], configFile?: string): Promise<TestServer> {
      const port = await freePort();
      const files = [
        '--tls-cert-file',
        server.cert,
        '--tls-key-file',
        server.key,
        '--tls-ca-cert-file',
        authority.cert,
      ];
      const plain = await startRedis(['--tls-port', String(port), ...files, ...args], configFile);
      return { ...plain, port, url: `rediss://localhost:${port}` };
    },
  };
}
