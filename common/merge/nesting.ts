// One side's bold and the other's italics can each be sound and still cross.
import { decidedFor, type Passage, type Side } from './passage';
import { tagName, tokenize } from '../html-tokens';

const VOID_TAG = /^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;

/** The name of a tag that starts or ends an element with content. */
export function nestingTag(token: string): string | undefined {
  const name = tagName(token);
  return name && !VOID_TAG.test(name) && !token.endsWith('/>') ? name : undefined;
}

/** The innermost element that is open. */
interface Open {
  name: string;
  parent?: Open;
  inLink?: boolean;
}

const OUTSIDE: Open = { name: '' };

/** What is open after the tokens, or `undefined` if their tags cross. */
function openAfter(open: Open | undefined, tokens: string[]): Open | undefined {
  for (const token of tokens) {
    const name = nestingTag(token);
    if (!name || !open) continue;
    if (name.startsWith('/')) open = name === `/${open.name}` ? open.parent : undefined;
    else if (name === 'a' && open.inLink) open = undefined;
    else open = { name, parent: open, inLink: name === 'a' || open.inLink };
  }
  return open;
}

function sameOpen(left: Open | undefined, right: Open | undefined): boolean {
  for (; left !== right; left = left?.parent, right = right?.parent)
    if (left?.name !== right?.name) return false;
  return true;
}

export const isWellNested = (tokens: string[]) => openAfter(OUTSIDE, tokens) === OUTSIDE;

/**
 * The passages, such that any mix of choices is well nested: questions that depend on each other, as a start tag and its
 * end tag do, become one. Gives `undefined` if the tags cross even so.
 */
export function withSoundChoices(passages: Passage[]): Passage[] | undefined {
  const sound: Passage[] = [];
  const open: Record<Side, Open | undefined> = { mine: OUTSIDE, theirs: OUTSIDE };
  let dependent: Passage[] = [];
  for (const passage of passages) {
    for (const side of ['mine', 'theirs'] as const)
      open[side] = openAfter(open[side], tokenize(decidedFor(side, [passage])));
    if (!open.mine || !open.theirs) return undefined;
    dependent.push(passage);
    if (!sameOpen(open.mine, open.theirs)) continue;
    open.theirs = open.mine;
    sound.push(
      dependent.length === 1
        ? passage
        : { mine: decidedFor('mine', dependent), theirs: decidedFor('theirs', dependent) },
    );
    dependent = [];
  }
  return open.mine === OUTSIDE && dependent.length === 0 ? sound : undefined;
}
