/** The only two raw IPC messages. Everything else is a typed call over the port. */
export const CHANNELS = { port: 'rubric:port', droppedFiles: 'rubric:dropped-files' };
