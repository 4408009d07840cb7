import { counted } from '../../common/counted';
import { api, type Inputs } from '../api';
import { notify, notifyFailure } from '../notices';
import { pickSaveFile } from '../ui/files';
import { useJob } from '../ui/job';

/** Asks where to save, and writes the links that match as CSV. */
export function useExport() {
  const job = useJob(api.links.exportCsv);
  async function save(name: string, query: Omit<Inputs['links']['exportCsv'], 'file'>) {
    const file = await pickSaveFile('Save the links', `${name}.csv`);
    const result = file && (await job.mutateAsync({ ...query, file }));
    if (result) notify(`Saved ${counted(result.exported, 'link')}.`);
  }
  return {
    saving: job.isPending,
    start: (...request: Parameters<typeof save>) => void save(...request).catch(notifyFailure),
  };
}
