/** Photographs from the MATE desktop's backgrounds, which set-up installs. */
export const PHOTOGRAPHS = '/usr/share/backgrounds/mate/nature';
export const PHONE = { width: 390, height: 844, deviceScaleFactor: 3, mobile: true };
