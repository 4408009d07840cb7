import { RubricError, type ErrorCode } from '../../common/errors';

const NETWORK: Record<string, string> = {
  ENOTFOUND: 'That name is not known. Check its spelling.',
  EAI_AGAIN: 'The name could not be looked up. Check the network.',
  ECONNREFUSED: 'Nothing is listening there. Check the port, and that the server is running.',
  ETIMEDOUT: 'There was no answer. Check the address, the network and any firewall.',
  EHOSTUNREACH: 'No route leads to that host. Check the address and the network.',
  ENETUNREACH: 'No route leads to that host. Check the address and the network.',
  ENOENT: 'There is no such socket. Check the path, and that the server is running.',
  EACCES: 'Permission is denied. For a socket, check its owner and unixsocketperm.',
};

export function explainNetworkFailure(cause: NodeJS.ErrnoException, whom: string): RubricError {
  const advice = NETWORK[cause.code ?? ''] ?? cause.message;
  return new RubricError('offline', `Could not reach ${whom}. ${advice}`, { cause });
}

/** By the error's code and message. The first that matches counts. */
const HANDSHAKE: [RegExp, ErrorCode, string][] = [
  [/NOAUTH/, 'unauthorized', 'asks for a password. Give one, and the user if it has several.'],
  [/WRONGPASS/, 'unauthorized', 'refused the user or the password. Check both, and that the user is on.'],
  [/DB index is out of range/, 'refused', 'has no database of that number. They are 0 to 15 by default.'],
  [/SELECT is not allowed in cluster/, 'refused', 'is a cluster, which has only database 0.'],
  [/NOPERM.*select/, 'refused', 'does not let this user choose a database. Add +select to its ACL rules.'],
  [/DENIED/, 'refused', 'is in protected mode. Give it a password, or reach it through SSH.'],
  [/max number of clients/, 'offline', 'has too many clients. Close some, or raise its maxclients.'],
  [
    /CERTIFICATE_REQUIRED/,
    'unauthorized',
    'asks for a client certificate. Give one that its authority has signed.',
  ],
  [
    /ALERT_(UNKNOWN_CA|\w*CERTIFICATE)/,
    'unauthorized',
    "refused the client certificate. Check its dates, and that the server's authority has signed it.",
  ],
  [/Unknown RESP type/, 'offline', 'answered in another protocol. Check the port.'],
  [/^SILENT/, 'offline', 'took the connection but did not answer. Check the port, and whether it needs TLS.'],
  [
    /^(CLOSED|ECONNRESET|EPIPE)/,
    'offline',
    'closed the connection without an answer. Check the port, and whether it needs TLS (rediss://) or a client certificate.',
  ],
];

/** Explains why a server that was reached did not become ready. */
export function explainHandshakeFailure(cause: NodeJS.ErrnoException, whom: string): RubricError {
  if (cause instanceof RubricError) return cause;
  if (cause.message === 'Connection is closed.') cause.code = 'CLOSED';
  // Redis quotes the arguments of a command that it does not know, and that command may be AUTH.
  const reply = cause.message.replace(/,? with args beginning.*/s, '');
  const [, code = 'offline', problem = `did not accept the connection: ${reply}`] =
    HANDSHAKE.find(([pattern]) => pattern.test(`${cause.code ?? ''} ${reply}`)) ?? [];
  return new RubricError(code, `${whom} ${problem}`, { cause: { code: cause.code } });
}
