import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { mediaIn } from '../../common/media';
import { unlessMissing } from '../stored-file';
import { draftFormat } from './drafts';

const list = async (folder: string) =>
  ((await readdir(folder).catch(unlessMissing)) ?? []).map((name) => path.join(folder, name));

/**
 * The stored files that each draft on this computer refers to, also one that cannot be read. Every server's drafts
 * count, since the window and the command line may know one server by two addresses.
 */
export async function readUnsentUses(dataFolder: string) {
  const servers = await list(path.join(dataFolder, 'servers'));
  const files = await Promise.all(servers.map((server) => list(path.join(server, 'drafts'))));
  return Promise.all(
    files.flat().map(async (file) => {
      const text = (await readFile(file, 'utf8').catch(unlessMissing)) ?? '';
      const draft = draftFormat.readJson(text).value;
      return { id: draft?.id ?? '', title: draft?.fields.title ?? path.basename(file), names: mediaIn(text) };
    }),
  );
}
