/* eslint-disable @typescript-eslint/no-deprecated -- Electron 41 has only these synchronous calls. */
import { safeStorage } from 'electron';

/** On Linux with no keyring Electron falls back to a key that everyone knows, which protects nothing. */
export const hasKeyring = () =>
  safeStorage.isEncryptionAvailable() &&
  (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text');

/** Encrypts with a key that the system's keyring holds. Without a keyring there is nothing safe to store. */
export const seal = (secret: string) =>
  hasKeyring() ? safeStorage.encryptString(secret).toString('base64') : undefined;

/** `undefined` if the keyring is locked or gone; the user then types the secret again. */
export function unseal(sealed: string): string | undefined {
  try {
    return safeStorage.decryptString(Buffer.from(sealed, 'base64'));
  } catch {
    return undefined;
  }
}
