import { dialog, type BrowserWindow } from 'electron';
import type { UnfinishedWork } from '../api/context';
import type { Workspace } from '../offline/workspace';

async function ask(window: BrowserWindow, message: string, detail: string, leave: string): Promise<boolean> {
  const buttons = ['Stay', leave];
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message,
    detail,
    buttons,
    cancelId: 0,
  });
  return response === 1;
}

/** Asks before leaving text that neither the disk nor the server has taken. */
export async function mayLeaveDrafts(window: BrowserWindow, { drafts }: Workspace): Promise<boolean> {
  await drafts.flush();
  const atRisk = drafts.all().filter(({ id }) => drafts.diskFault(id) !== undefined);
  if (atRisk.length === 0) return true;
  const titles = atRisk.map(({ fields }) => fields.title || 'Untitled').join(', ');
  return ask(
    window,
    'Your latest text could not be written to disk.',
    `Leaving now loses the latest changes to: ${titles}.`,
    'Leave and lose them',
  );
}

export async function mayLeaveWork(window: BrowserWindow, { jobs, edits }: UnfinishedWork): Promise<boolean> {
  const unsaved = `You have not saved ${edits.join(' and ')}.`;
  if (edits.length > 0 && !(await ask(window, 'Discard your changes?', unsaved, 'Discard and leave')))
    return false;
  return (
    jobs.length === 0 || ask(window, 'Rubric is still working.', jobs.join('\n'), 'Cancel the work and leave')
  );
}
