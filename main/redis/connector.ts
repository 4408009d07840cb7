import { Socket } from 'node:net';
import { AbstractConnector, type RedisOptions } from 'ioredis';
import { STEP_MS } from './dial';

/** ioredis would wait two seconds even for a socket that has closed already, which holds up a command's exit. */
const DISCONNECT_MS = 10;

interface Wiring {
  /** `options` hold the host and port of a cluster's node. */
  dial: (options: RedisOptions, signal: AbortSignal) => Promise<Socket>;
  /** Whether a server in this role, `master` or `slave`, will do. If not, ioredis dials again. */
  accepts?: (role: string | undefined) => boolean;
}

/** Has ioredis get its sockets from `dial`, which can go through a tunnel and says which step failed. */
export function connectorFor({ dial, accepts = () => true }: Wiring): RedisOptions['Connector'] {
  return class extends AbstractConnector {
    private dialling = new AbortController();

    constructor(private readonly options: unknown) {
      super(DISCONNECT_MS);
    }

    override check({ role }: { role?: string }) {
      return accepts(role);
    }

    override disconnect() {
      this.dialling.abort();
      super.disconnect();
    }

    override async connect() {
      const { signal } = (this.dialling = new AbortController());
      this.firstError = undefined;
      try {
        const socket = await dial(this.options as RedisOptions, signal);
        socket.on('error', (error) => (this.firstError ??= error));
        const silence = () => socket.destroy(Object.assign(new Error('No answer'), { code: 'SILENT' }));
        const timer = setTimeout(silence, STEP_MS);
        const answered = () => clearTimeout(timer);
        // Unlike `once`, this does not start the flow before ioredis listens.
        socket.prependOnceListener('data', answered).once('close', answered);
        this.stream = signal.aborted ? socket.destroy() : socket;
      } catch (error) {
        // A rejection would end the client for good. After a destroyed socket it reports this error and tries again.
        this.firstError = error as Error;
        this.stream = new Socket().destroy();
      }
      return this.stream;
    }
  };
}
