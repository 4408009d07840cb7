// The block editor stores HTML between comments such as <!-- wp:quote {"a":1} --> and <!-- /wp:quote -->.
import { ARTICLE_LIMITS } from '../../../common/article';
import { refuse } from './item-faults';

export interface BlockMark {
  /** Core blocks have no namespace. */
  name: string;
  /** JSON, or empty. */
  attributes: string;
  role: 'opens' | 'closes' | 'alone';
  start: number;
  end: number;
}

const DEEPEST_REUSE = 10;
const MOST_REUSES = 10_000;

export function* blockMarks(html: string): Generator<BlockMark> {
  for (const found of html.matchAll(/<!--\s+(\/)?wp:(?:core\/)?([\w/-]*\w)([^]*?)(?:-->|$)/g)) {
    const [whole, slash, name = '', rest = ''] = found;
    const isAlone = rest.endsWith('/');
    yield {
      name,
      attributes: (isAlone ? rest.slice(0, -1) : rest).trim(),
      role: slash ? 'closes' : isAlone ? 'alone' : 'opens',
      start: found.index,
      end: found.index + whole.length,
    };
  }
}

/** WordPress's own switch, and that of the Block Visibility plugin. */
const HIDDEN = /"blockVisibility"\s*:\s*false|"hideBlock"\s*:\s*true/;

export const reusesBlocks = (stored: string) => stored.includes('{') && /wp:(core\/)?block\s/.test(stored);

/**
 * A body with the blocks that WordPress would show: reusable ones filled in, and hidden ones left out.
 * `reusable` holds the published reusable blocks by their ids.
 */
export function resolveBlocks(
  stored: string,
  reusable: ReadonlyMap<string, string> | undefined,
  note: (reason: string) => void,
): string {
  if (!reusesBlocks(stored) && !(stored.includes('{') && HIDDEN.test(stored))) return stored;
  let reuses = 0;
  let reusedLength = 0;

  function reuse({ attributes }: BlockMark, within: string[]): string {
    const id = /"ref"\s*:\s*"?(\d+)/.exec(attributes)?.[1] ?? '';
    const html = reusable?.get(id);
    if (html === undefined || within.includes(id)) {
      note('A reusable block is not in the export, is not published or holds itself, so it was left out.');
      return '';
    }
    if (attributes.includes('"content"'))
      note('A reusable block has its usual text, without the changes that this article made to it.');
    reusedLength += html.length;
    if (++reuses > MOST_REUSES || within.length === DEEPEST_REUSE || reusedLength > ARTICLE_LIMITS.bodyBytes)
      refuse('Its reusable blocks are too many, too long or too deeply nested.');
    return resolve(html, [...within, id]);
  }

  function resolve(html: string, within: string[]): string {
    let done = '';
    let copied = 0;
    /** How many blocks are open, counted from the hidden one. */
    let hiddenDepth = 0;
    for (const mark of blockMarks(html)) {
      const isHidden = hiddenDepth > 0 || HIDDEN.test(mark.attributes);
      if (!isHidden && mark.name !== 'block') continue;
      if (hiddenDepth === 0) done += html.slice(copied, mark.start);
      copied = mark.end;
      if (isHidden) {
        note('A block that was hidden from readers was left out.');
        hiddenDepth = Math.max(0, hiddenDepth + { opens: 1, closes: -1, alone: 0 }[mark.role]);
      } else if (mark.role !== 'closes') {
        // The mark stays, since its attributes may say who could read the block.
        done += html.slice(mark.start, mark.end) + reuse(mark, within);
      }
    }
    return hiddenDepth > 0 ? done : done + html.slice(copied);
  }

  return resolve(stored, []);
}
