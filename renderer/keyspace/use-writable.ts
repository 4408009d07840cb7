import { useConnection } from '../connections/use-connection';

/** Only for greying out controls: the main process refuses writes on a read-only connection by itself. */
export const useWritable = () => useConnection()?.connection.readOnly === false;
