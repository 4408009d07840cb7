// A Redis that syncs every write exits when one does not fit on its disk. So the local server is told to refuse
// writes shortly before that, and goes on answering reads.
import { statfsSync } from 'node:fs';
import { RubricError } from '../../../common/errors';
import { toRubricError } from '../../failures';

/** Room for the largest single write, which is an image. */
const RESERVE_BYTES = 16 * 1024 * 1024;
const RESERVE_SHARE_OF_SMALL_DISK = 0.1;

/** With no replica, a value of 1 makes Redis refuse every write with NOREPLICAS. */
export const WRITE_SWITCH = 'min-replicas-to-write';

export function isDiskFull(folder: string): boolean {
  try {
    const { bavail, blocks, bsize } = statfsSync(folder);
    return bavail * bsize < Math.min(RESERVE_BYTES, blocks * bsize * RESERVE_SHARE_OF_SMALL_DISK);
  } catch {
    // A folder that has gone has another fault, which must not be hidden by this one.
    return false;
  }
}

export const writeSwitchFor = (folder: string) => (isDiskFull(folder) ? '1' : '0');

export const fullDiskMessage = (folder: string) =>
  `The disk that holds ${folder} is full, so the local Redis cannot save changes. Free some room on it.`;

/** Puts the full disk in the place of the refusal or the lost connection that it has caused. */
export function explainLocalFailure(folder: string, cause: Error): Error {
  if (/\bNOREPLICAS\b/.test(cause.message))
    return new RubricError('refused', `${fullDiskMessage(folder)} (ENOSPC)`, { cause });
  if (toRubricError(cause).code === 'offline' && isDiskFull(folder))
    return new RubricError('offline', fullDiskMessage(folder), { cause });
  return cause;
}
