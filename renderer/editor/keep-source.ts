import type { Node } from '@tiptap/pm/model';
import { pairBlocks } from '../../common/merge/pair-blocks';
import { compareSpelling, keepSpelling, type Spelling } from './spelling';
import { writeBlock } from './write-block';

/** A node, and its HTML. */
export interface Block {
  node: Node;
  html: string;
}

/** A block as it was loaded. `html` is how the editor would write it. */
interface Origin {
  html: string;
  source: string;
  spelling?: Spelling;
}

/** An edited block. `html` is how the editor writes it, and `kept` the same in the spelling of its origins. */
interface Edited {
  html: string;
  kept?: string;
  origins: Origin[];
}

function spellingOf(origins: Origin[]): Spelling {
  const compare = () =>
    compareSpelling(
      origins.map(({ html }) => html),
      origins.map(({ source }) => source),
    );
  const [first] = origins;
  return first && origins.length === 1 ? (first.spelling ??= compare()) : compare();
}

const isNew = (edit: Edited) => edit.kept === undefined;

/** Fills in the edits that are new. They can only stem from origins between those of their neighbours. */
function respell(gone: Origin[], all: Edited[]): void {
  const first = all.findIndex(isNew);
  const last = all.findLastIndex(isNew);
  const lowest = gone.findIndex((origin) => origin === all[first - 1]?.origins[0]);
  const highest = gone.findIndex((origin) => origin === all[last + 1]?.origins.at(-1));
  const candidates = gone.slice(
    Math.max(lowest, 0),
    highest >= Math.max(lowest, 0) ? highest + 1 : undefined,
  );
  const edits = all.slice(Math.max(first - 1, 0), last + 2);

  for (const { from, to, start, end } of pairBlocks(candidates, edits)) {
    const group = edits.slice(start, end);
    if (!group.some(isNew)) continue;
    const origins = candidates.slice(from, to);
    const written = group.map(({ html }) => html);
    const isUsual = origins.every(({ html, source }) => html === source);
    const kept = isUsual ? written : keepSpelling(spellingOf(origins), written);
    for (const [index, edit] of group.entries()) Object.assign(edit, { kept: kept[index], origins });
  }
}

/**
 * Makes a function that takes the loaded blocks that are gone from a document and the edited ones that are in it, and
 * gives the HTML of those with as much of the old source as it can. Only a node that it has not seen costs time.
 */
export function sourceKeeper() {
  const origins = new WeakMap<Block, Origin>();
  const edits = new WeakMap<Node, Edited>();

  function originOf(block: Block): Origin {
    const origin = origins.get(block) ?? { html: writeBlock(block.node, true), source: block.html };
    origins.set(block, origin);
    return origin;
  }
  function editOf({ node, html }: Block): Edited {
    const known = edits.get(node);
    const edit = known?.html === html ? known : { html, origins: [] };
    edits.set(node, edit);
    return edit;
  }

  return (gone: Block[], edited: Block[]): string[] => {
    const all = edited.map(editOf);
    if (all.some(isNew)) respell(gone.map(originOf), all);
    return all.map(({ html, kept = html }) => kept);
  };
}
