import { ipcRenderer, webUtils } from 'electron';
import { CHANNELS } from '../common/channels';

window.addEventListener('message', (event) => {
  if (event.source === window && event.data === CHANNELS.port) {
    ipcRenderer.postMessage(CHANNELS.port, undefined, [...event.ports]);
  }
});

// Only a preload can learn a dropped file's path. It goes to the main process, and the page gets a token.
window.addEventListener('dragover', (event) => event.preventDefault());
window.addEventListener('drop', (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!event.isTrusted || event.defaultPrevented || files.length === 0) return;
  event.preventDefault();
  ipcRenderer.send(
    CHANNELS.droppedFiles,
    files.map((file) => webUtils.getPathForFile(file)),
  );
});
