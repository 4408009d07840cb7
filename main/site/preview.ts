import type { ArticleFields } from '../../common/article';
import { nowInSeconds } from '../../common/days';
import { splitBlocks } from '../../common/html-blocks';
import { isPictureName, mediaIn } from '../../common/media';
import { readDetails } from '../media/store';
import type { Workspace } from '../offline/workspace';
import { readFrameParts, toFrame } from './frame';
import { articlePage } from './theme/article-page';
import type { Pictures } from './theme/pictures';

/** Only a gallery needs its pictures' dimensions. The window has them on its disk, so it needs no choice of widths. */
async function galleryShapes(workspace: Workspace, body: string): Promise<Pictures> {
  const galleries = body.includes('gallery')
    ? splitBlocks(body).filter((block) => block.includes('gallery'))
    : [];
  const shapes = mediaIn(galleries.join(''))
    .filter(isPictureName)
    .map(async (name) => {
      const stored = await workspace.ask(
        async (database) => (await readDetails(database, name))?.value,
        () => Promise.resolve(undefined),
      );
      // A damaged picture has been reported when it was added.
      const { width, height } = stored ?? (await workspace.images.prepare(name).catch(() => undefined)) ?? {};
      return [name, { width, height, forms: [] as string[] }] as const;
    });
  return new Map(await Promise.all(shapes));
}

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
  const picturesOf = () => galleryShapes(workspace, fields.body);
  return (await articlePage({ frame, origin: frame.baseUrl, preview: true, picturesOf }, article)).text;
}
