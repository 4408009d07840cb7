import { RPCHandler } from '@orpc/server/message-port';
import type { BrowserWindow, IpcMainEvent } from 'electron';
import { z } from 'zod';
import { CHANNELS } from '../../common/channels';
import type { Context } from '../api/context';
import { translateFailures } from '../api/procedure';
import { router } from '../api/router';
import { sameOrigin } from './guards';

/** Serves the router to the window's top frame, and to nothing else. */
export function serveWindow(
  window: BrowserWindow,
  pageUrl: string,
  context: Context,
  onDrop: (paths: string[]) => void,
) {
  const { ipc } = window.webContents;
  const trusted = ({ senderFrame, sender }: IpcMainEvent) =>
    senderFrame === sender.mainFrame && sameOrigin(senderFrame.url, pageUrl);
  const handler = new RPCHandler(router, { clientInterceptors: [translateFailures] });

  ipc.on(CHANNELS.port, (event) => {
    const [port] = event.ports;
    if (!port || !trusted(event)) return;
    handler.upgrade(port, { context });
    port.start();
  });
  ipc.on(CHANNELS.droppedFiles, (event, paths) => {
    if (trusted(event)) onDrop(z.array(z.string()).catch([]).parse(paths));
  });
}
