import { dialog, type BrowserWindow } from 'electron';
import type { Workspace } from '../offline/workspace';

/** Asks before leaving text that neither the disk nor the server has taken. */
export async function mayLeave(window: BrowserWindow, workspace: Workspace): Promise<boolean> {
  const { drafts } = workspace;
  await drafts.flush();
  const atRisk = drafts.all().filter(({ id }) => drafts.diskFault(id) !== undefined);
  if (atRisk.length === 0) return true;

  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'Your latest text could not be written to disk.',
    detail: `Leaving now loses the latest changes to: ${atRisk.map(({ fields }) => fields.title || 'Untitled').join(', ')}.`,
    buttons: ['Stay', 'Leave and lose them'],
    cancelId: 0,
  });
  return response === 1;
}
