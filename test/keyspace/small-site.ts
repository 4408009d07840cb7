import { randomUUID } from 'node:crypto';
import { createLink } from '../../main/links/create';
import type { Database } from '../../main/redis/database';
import { putArticle } from '../support/articles';

export const POST = randomUUID();
export const DRAFT = randomUUID();
export const comment = (id: string, approved: boolean) => ({
  id,
  author: '',
  email: '',
  date: 1,
  text: 'Hello',
  approved,
});

/** A post with two comments, a draft and a link. */
export async function buildSite(database: Database) {
  const extras = { comments: [comment('1', true), comment('2', false)], counts: { likes: 7, views: 70 } };
  await putArticle(database, { id: POST, title: 'Post', body: '<p>Post</p>', tags: ['a'] }, extras);
  await putArticle(database, {
    id: DRAFT,
    title: 'Draft',
    body: '<p>Draft</p>',
    tags: ['a'],
    status: 'draft',
  });
  await createLink(database, { url: 'https://example.org/', code: 'docs', visits: 3 });
}
