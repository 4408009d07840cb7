import type { ArticleFields } from '../../common/article';
import { nowInSeconds } from '../../common/days';
import type { Workspace } from '../offline/workspace';
import { readFrameParts, toFrame } from './frame';
import { articlePage } from './theme/article-page';

/** The page that readers would get. With no Redis, the site around it has its last known settings. */
export async function renderPreview(workspace: Workspace, fields: ArticleFields): Promise<string> {
  const frame = await workspace.ask(
    async (database) => toFrame(await readFrameParts(database)),
    async () => toFrame({ settings: await workspace.siteSettings() }),
  );
  const article = {
    ...fields,
    id: '',
    date: fields.date || nowInSeconds(),
    href: '',
    likes: 0,
    comments: [],
  };
  // The window has each picture on its own disk, so it needs no choice of widths.
  const picturesOf = () => Promise.resolve(new Map());
  return (await articlePage({ frame, origin: frame.baseUrl, preview: true, picturesOf }, article)).text;
}
