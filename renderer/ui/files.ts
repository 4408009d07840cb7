import { api } from '../api';

/** Asks where to save, and returns the token of that file, or nothing if the user cancels. */
export async function pickSaveFile(title: string, name: string): Promise<string | undefined> {
  const [file] = await api.shell.pickFiles({
    mode: 'save',
    title,
    name,
    extensions: name.split('.').slice(-1),
  });
  return file?.token;
}

export async function saveAs(title: string, name: string, content: Blob): Promise<void> {
  const file = await pickSaveFile(title, name);
  if (file) await api.shell.writeFile({ file, content });
}
