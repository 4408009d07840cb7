import { z } from 'zod';
import { INDEX_NAMES, KINDS, STATUSES, type ArticleFields } from '../../common/article';
import type { ArticleChange } from '../../common/article-change';
import type { ArticleQuery } from '../../common/article-query';

/** Only the shape. Limits are checked when an article is stored, so a draft that is past one still reaches the disk. */
export const fieldsSchema: z.ZodType<ArticleFields, ArticleFields> = z.object({
  kind: z.enum(KINDS),
  status: z.enum(STATUSES),
  title: z.string(),
  slug: z.string(),
  date: z.int(),
  author: z.string(),
  excerpt: z.string(),
  tags: z.array(z.string()),
  body: z.string(),
});

const percent = z.number().min(0).max(100);

export const querySchema: z.ZodType<ArticleQuery, ArticleQuery> = z.object({
  expression: z.string(),
  kind: z.enum(KINDS),
  status: z.enum([...STATUSES, 'all']),
  order: z.union([
    z.object({ sort: z.enum(INDEX_NAMES) }),
    z.object({ rank: z.object({ comments: percent, views: percent, likes: percent }), scaled: z.boolean() }),
  ]),
});

export const changeSchema: z.ZodType<ArticleChange, ArticleChange> = z.union([
  z.object({ action: z.enum(['publish', 'unpublish', 'trash', 'restore']) }),
  z.object({ action: z.literal('schedule'), date: z.int().positive() }),
  z.object({ action: z.literal('tag'), add: z.array(z.string()), remove: z.array(z.string()) }),
]);
