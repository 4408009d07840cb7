import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { RubricError } from '../../../common/errors';
import type { Database } from '../../redis/database';
import { repeat } from '../../repeat';
import { createLineParser } from '../formats/line';
import { startRecorder } from '../recorder';
import { describeRequest } from '../request';
import { saveSite } from '../sites';
import { createFramer } from './framing';
import { contentOf } from './message';
import { createReplayFilter } from './replay';

export const MOST_CONNECTIONS = 256;
/** Past this many waiting counts TCP senders are made to wait, which UDP has no way to ask for. */
const BACKLOG_LIMIT = 50_000;
const RECEIVE_BUFFER_BYTES = 4 * 1024 * 1024;
const PROBLEMS_KEPT = 5;
/** Servers count a proxy's requests again this long after a listener was killed. */
const PRESENCE_SECONDS = 6;

export interface SyslogOptions {
  /** Loopback unless given. */
  host?: string;
  /** For both UDP and TCP. 0 picks a free one. */
  port: number;
  site: string;
  /** Becomes the site's, once the port has proved free. */
  timeZone?: string;
  /** Hears of outages, and of the first few unreadable messages. */
  onError?: (error: RubricError) => void;
}

export interface SyslogStatus {
  accepted: number;
  rejected: number;
  /** Of those accepted: lines of an imported log, which were left out, and those lost while Redis was away. */
  known: number;
  dropped: number;
  /** The first few unreadable messages, by their number since the start. */
  problems: { line: number; reason: string }[];
}

export interface SyslogListener {
  port: number;
  status: () => SyslogStatus;
  /** Stops listening, and writes what was received. */
  close: () => Promise<void>;
}

async function bindBoth(tcp: Server, host: string, wanted: number) {
  for (let attempt = 1; ; attempt++) {
    await once(tcp.listen(wanted, host), 'listening');
    const { address, family, port } = tcp.address() as AddressInfo;
    const udp = createSocket({
      type: family === 'IPv6' ? 'udp6' : 'udp4',
      recvBufferSize: RECEIVE_BUFFER_BYTES,
    });
    try {
      await once(udp.bind(port, address), 'listening');
      return { udp, port };
    } catch (error) {
      udp.close();
      await once(tcp.close(), 'close');
      // The free TCP port that the system picked may be taken for UDP.
      if (wanted !== 0 || attempt === 5) throw error;
    }
  }
}

const BIND_FAULTS: Partial<Record<string, string>> = {
  EADDRINUSE: 'The port is in use. Choose another.',
  EACCES: 'Ports below 1024 need privileges. Choose a higher one.',
};

export async function startSyslogListener(
  database: Database,
  options: SyslogOptions,
): Promise<SyslogListener> {
  const { host = '127.0.0.1', site, timeZone, onError } = options;
  if (database.settings.readOnly)
    throw new RubricError('refused', 'This connection is read-only, so a listener could store nothing.');
  const recorder = await startRecorder(database, site, { onError });
  const status: Omit<SyslogStatus, 'known'> = { accepted: 0, rejected: 0, dropped: 0, problems: [] };
  const filter = createReplayFilter(database, recorder.site(), (request) => {
    if (!recorder.record(request)) status.dropped++;
  });
  const isBehind = () => filter.held() + recorder.backlog() > BACKLOG_LIMIT;
  const finish = () => filter.close().then(recorder.close);
  let format = '';
  let parse = createLineParser();
  let closing: Promise<void> | undefined;

  function receive(message: string) {
    const line = contentOf(message);
    if (line === '') return;
    const { logFormat } = recorder.site();
    if (logFormat !== format) [format, parse] = [logFormat, createLineParser(logFormat)];
    const parsed = parse(line);
    if (parsed === undefined) return;
    if (typeof parsed !== 'string') {
      status.accepted++;
      filter.add(line, describeRequest(parsed));
    } else if (++status.rejected <= PROBLEMS_KEPT) {
      const number = status.accepted + status.rejected;
      status.problems.push({ line: number, reason: parsed });
      onError?.(new RubricError('bad-input', `Syslog message ${number} was left out. ${parsed}`));
    }
  }

  async function holdBack(socket: Socket) {
    socket.pause();
    while (!socket.destroyed && isBehind()) await sleep(20);
    socket.resume();
  }

  const sockets = new Set<Socket>();
  const tcp = createServer({ keepAlive: true, keepAliveInitialDelay: 60_000 }, (socket) => {
    sockets.add(socket);
    const framer = createFramer((message) => {
      // A web page can make a browser post to a local port. Nothing that it sends is a log.
      if (/^[A-Z]+ \S+ HTTP\/1\.1\r$/.test(message)) socket.destroy();
      if (!socket.destroyed) receive(message);
    });
    socket.on('data', (chunk: Buffer) => {
      framer.push(chunk);
      if (isBehind()) void holdBack(socket);
    });
    socket.on('end', () => framer.end());
    // A reset is the sender's matter: it connects again.
    socket.on('error', () => undefined).on('close', () => sockets.delete(socket));
  });
  tcp.maxConnections = MOST_CONNECTIONS;

  const { udp, port } = await bindBoth(tcp, host, options.port).catch(async (cause: unknown) => {
    await finish();
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const reason = BIND_FAULTS[code] ?? message;
    throw new RubricError('refused', `Cannot listen for syslog on ${host}:${options.port}. ${reason}`, {
      cause,
    });
  });
  for (const server of [udp, tcp])
    server.on('error', (cause: Error) => onError?.(new RubricError('refused', cause.message, { cause })));

  const presenceKey = database.keys.trafficListener(recorder.site().name);
  async function announce() {
    await database.redis.set(presenceKey, port, 'EX', PRESENCE_SECONDS);
  }
  const presence = repeat(announce, () => (1000 * PRESENCE_SECONDS) / 6);

  async function stop() {
    tcp.close();
    // What the system has already received is read first, for as long as it keeps coming, up to a second.
    for (let round = 0, seen = -1; round < 50 && seen < status.accepted; round++) {
      seen = status.accepted;
      await sleep(20);
    }
    udp.close();
    for (const socket of sockets) socket.destroy();
    await presence.stop();
    // If this fails, the key expires.
    await database.redis.unlink(presenceKey).catch(() => undefined);
    await finish();
  }
  const close = () => (closing ??= stop());
  database.beforeClose(() => (closing ? closing.catch(() => undefined) : close()));

  if (timeZone) {
    await saveSite(database, { name: site, timeZone }).catch(async (error: unknown) => {
      await close();
      throw error;
    });
  }
  await Promise.all([recorder.refresh(), filter.refresh(), presence.wake()]);
  udp.on('message', (datagram) => datagram.toString().split('\n').forEach(receive));

  return { port, status: () => ({ ...status, known: filter.known() }), close };
}
