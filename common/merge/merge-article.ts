import { sameFields, type ArticleFields } from '../article';
import { isAssignedSlug } from '../slug';
import { distinctTags, withoutTags } from '../tags';
import { mergeBody } from './merge-body';

export interface Conflict {
  field: Exclude<keyof ArticleFields, 'tags'>;
  mine: string | number;
  theirs: string | number;
}

/** `both` is for passages of the body. */
export type Choice = 'mine' | 'theirs' | 'both';

function mergeTags(base: string[], mine: string[], theirs: string[]): string[] {
  if (JSON.stringify(base) === JSON.stringify(theirs)) return mine;
  return distinctTags([...withoutTags(theirs, withoutTags(base, mine)), ...withoutTags(mine, base)]);
}

/**
 * Merges two edits of one base: the header by field, tags as sets, the body by block and then by word. The nth
 * conflict is decided by the nth choice; where there is none, `fields` holds my side.
 */
export function mergeArticle(
  base: ArticleFields,
  mine: ArticleFields,
  theirs: ArticleFields,
  choices: readonly (Choice | undefined)[] = [],
) {
  const conflicts: Conflict[] = [];
  const choose = (conflict: Conflict) => choices[conflicts.push(conflict) - 1] ?? 'mine';

  function ask<Field extends Conflict['field']>(field: Field): ArticleFields[Field] {
    return choose({ field, mine: mine[field], theirs: theirs[field] }) === 'theirs'
      ? theirs[field]
      : mine[field];
  }
  /** `automatic` says that their change was made by Rubric and no person, so that mine simply wins. */
  function merge<Field extends Conflict['field']>(field: Field, automatic = false): ArticleFields[Field] {
    if (mine[field] === base[field]) return theirs[field];
    return automatic || theirs[field] === base[field] || theirs[field] === mine[field]
      ? mine[field]
      : ask(field);
  }

  function mergeStatus() {
    const wentLive = base.status === 'scheduled' && theirs.status === 'published';
    const edited = (side: ArticleFields) => !sameFields({ ...side, status: base.status }, base);
    const trashedAgainst = (side: ArticleFields, other: ArticleFields) =>
      side.status === 'trash' && base.status !== 'trash' && other.status !== 'trash' && edited(other);
    if (trashedAgainst(mine, theirs) || trashedAgainst(theirs, mine)) return ask('status');
    // Moving the date of a post that has just gone live means that it should wait for the new one.
    return wentLive && mine.date !== base.date ? mine.status : merge('status', wentLive);
  }

  const fields: ArticleFields = {
    status: mergeStatus(),
    kind: merge('kind'),
    title: merge('title'),
    slug: merge('slug', isAssignedSlug(theirs.slug, base)),
    date: merge('date', base.date === 0),
    author: merge('author'),
    excerpt: merge('excerpt'),
    tags: mergeTags(base.tags, mine.tags, theirs.tags),
    body: mergeBody(base.body, mine.body, theirs.body)
      .map((passage) => {
        if (typeof passage === 'string') return passage;
        const choice = choose({ field: 'body', ...passage });
        return choice === 'both' ? passage.theirs + passage.mine : passage[choice];
      })
      .join(''),
  };
  return { fields, conflicts };
}
