import { expect, test } from 'vitest';
import {
  calloutHtml,
  codeHtml,
  downloadHtml,
  embedHtml,
  footnoteMarkHtml,
  footnotesHtml,
  galleryHtml,
} from '../../common/blocks/stored-html';
import { mediaIn, mediaPath } from '../../common/media';
import { exportArticles } from '../../main/articles/export/export-articles';
import { readArticle } from '../../main/articles/read-articles';
import { isStored } from '../../main/media/store';
import { unattended } from '../../main/task';
import { putArticle } from '../support/articles';
import { useDatabase } from '../support/database';
import { importing } from '../support/importing';
import { putMedia } from '../support/pictures';
import { scratchFolder } from '../support/scratch';
import { png } from '../support/scratch-site';

const fixture = useDatabase();
const { load } = importing(fixture);

test('every block comes back from an export byte for byte, with its files', async () => {
  const { database } = fixture;
  const picture = mediaPath(await putMedia(database, png('a')));
  const file = mediaPath(await putMedia(database, Buffer.from('%PDF-1.4'), 'Map.pdf'));
  const body = [
    `<!-- wp:paragraph -->\n<p>“Text”${footnoteMarkHtml('a', 1)}</p>\n<!-- /wp:paragraph -->`,
    galleryHtml([{ src: picture }, { src: picture }], { width: 'wide' }),
    embedHtml({ address: 'https://vimeo.com/123' }),
    calloutHtml('<p>Mind</p>'),
    downloadHtml({ address: file, fileName: 'Map.pdf' }),
    codeHtml('---\na: <b>', 'yaml'),
    footnotesHtml([{ name: 'a', html: 'Note' }]),
  ].join('\n');
  const { id } = await putArticle(database, { title: 'Feature', body });
  const { folder } = await exportArticles(database, { folder: scratchFolder() }, unattended);
  await Promise.all(database.shards().map((shard) => shard.flushall()));

  await load(folder);
  expect((await readArticle(database, id))?.body).toBe(body);
  expect(await Promise.all(mediaIn(body).map((name) => isStored(database, name)))).toEqual([true, true]);
});
