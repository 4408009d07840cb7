import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isIP, type Socket } from 'node:net';
import { checkServerIdentity, connect, createSecureContext, type PeerCertificate } from 'node:tls';
import { RubricError, type ErrorCode } from '../../common/errors';
import { nameOf, type Address, type Endpoint, type Place } from './address';
import { awaitStep } from './dial';
import type { ConnectionSettings } from './settings';

const FAILURES: [RegExp, ErrorCode, string][] = [
  [
    /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_SIGNATURE/,
    'refused',
    'No trusted authority has signed its certificate. If it has a private one, give that CA file.',
  ],
  [
    /CERT_HAS_EXPIRED|CERT_NOT_YET/,
    'refused',
    "Its certificate is out of date. Renew it, or check this computer's clock.",
  ],
  [/ALTNAME_INVALID/, 'refused', 'Its certificate is for another name. Connect by a name that it lists.'],
  [/ALERT/, 'unauthorized', 'It ended the handshake. It may want a client certificate, or another one.'],
  [/ETIMEDOUT|WRONG_VERSION|ECONNRESET/, 'offline', 'Check that this port has TLS. If not, use redis://.'],
];

function explain(cause: NodeJS.ErrnoException & { reason?: string }, place: Place): RubricError {
  const [, code = 'offline', advice = ''] =
    FAILURES.find(([pattern]) => pattern.test(cause.code ?? '')) ?? [];
  const message = `TLS with ${nameOf(place)} failed. ${advice} (${cause.reason ?? cause.message})`;
  return new RubricError(code, message, { cause });
}

async function loadContext({ tlsCa, tlsCert, tlsKey = tlsCert, tlsPassphrase }: ConnectionSettings) {
  const [ca, cert, key] = await Promise.all(
    [tlsCa, tlsCert, tlsKey].map(async (file) => file && readFile(file)),
  );
  let step = `${tlsCa ?? ''} holds no certificate in PEM form.`;
  try {
    // Node passes over a CA file that it cannot read, and would then blame the server.
    if (ca) new X509Certificate(ca.toString());
    step =
      'The client certificate cannot be used. It and its key must be PEM and belong together, and an encrypted key needs its passphrase.';
    return createSecureContext({ ca, cert, key, passphrase: tlsPassphrase ?? '' });
  } catch (cause) {
    throw new RubricError('bad-input', step, { cause });
  }
}

/** Returns the function that starts TLS on a socket. Verification cannot be turned off. */
export async function loadTls(address: Address, settings: ConnectionSettings) {
  const secureContext = await loadContext(settings);
  const typed = address.kind === 'socket' ? [] : address.endpoints.map(({ host }) => host);

  return (socket: Socket, place: Place, signal: AbortSignal): Promise<Socket> => {
    // Shards and sentinels name each other by number, while their certificate has the name that the user typed.
    const names = [(place as Endpoint).host, ...typed];
    function checkNames(_: string, certificate: PeerCertificate) {
      const mismatches = names.map((name) => checkServerIdentity(name, certificate));
      return mismatches.every(Boolean) ? mismatches[0] : undefined;
    }
    const secured = connect({
      socket,
      secureContext,
      servername: names.find((name) => !isIP(name)),
      checkServerIdentity: checkNames,
      rejectUnauthorized: true,
    });
    return awaitStep(secured, 'secureConnect', signal).catch((error: unknown) => {
      throw explain(error as Error, place);
    });
  };
}
