import { codeOf } from '../api';
import { confirm } from '../ui/confirm';

/** Runs a change that ends the connection in use, and asks if that stops a server or a listener. No gives `undefined`. */
export async function askingAboutServices<Result>(change: (stopServices: boolean) => Promise<Result>) {
  try {
    return await change(false);
  } catch (error) {
    if (codeOf(error) !== 'conflict') throw error;
    const body = (error as Error).message;
    const agreed = await confirm({ title: 'Stop what is running?', body, action: 'Stop and continue' });
    return agreed ? change(true) : undefined;
  }
}
