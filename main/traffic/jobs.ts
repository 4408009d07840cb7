export { ingestLogs } from './files/ingest';
