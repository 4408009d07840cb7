import path from 'node:path';
import envPaths from 'env-paths';

/** Where the window and the command line keep the local database, drafts and settings. */
export function dataFolder(): string {
  return path.resolve(process.env.RUBRIC_DATA_DIR || envPaths('rubric', { suffix: '' }).data);
}
