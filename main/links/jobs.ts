export { deleteLinks } from './change';
export { exportLinks } from './csv-export';
export { importLinks } from './csv-import';
export { exportQrCodes } from './qr';
