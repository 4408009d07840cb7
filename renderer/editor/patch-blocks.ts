import { Fragment, type Node } from '@tiptap/pm/model';
import { ReplaceStep, Transform } from '@tiptap/pm/transform';
import { sizedDifferences, splitWords, type Token } from './differences';
import { writeBlock } from './write-block';

function tokens(node: Node): Token[] {
  const marks = node.marks.map(({ type, attrs }) => `${type.name} ${String(attrs.href)}`).join();
  if (node.isText)
    return splitWords(node.textContent).map((word) => ({ key: `${marks}:${word}`, size: word.length }));
  if (node.isLeaf) return [{ key: JSON.stringify(node), size: 1 }];
  const { name } = node.type;
  return [{ key: `<${name}`, size: 1 }, ...node.children.flatMap(tokens), { key: `>${name}`, size: 1 }];
}

const written = (parent: Node) => parent.children.map((node) => writeBlock(node, true));

/** Steps that change only the words that differ, if those alone turn the one document into the other. */
function wordSteps(before: Node, after: Node, offset: number): ReplaceStep[] | undefined {
  const changes = sizedDifferences(before.children.flatMap(tokens), after.children.flatMap(tokens)).reverse();
  const steps = (shift: number) =>
    changes.map(
      ({ from, to, start, end }) => new ReplaceStep(shift + from, shift + to, after.slice(start, end)),
    );

  const trial = new Transform(before);
  try {
    for (const step of steps(0)) trial.step(step);
  } catch {
    // Tokens can pair up across nesting levels, where no step fits.
    return undefined;
  }
  return JSON.stringify(written(trial.doc)) === JSON.stringify(written(after)) ? steps(offset) : undefined;
}

/**
 * Turns the top-level blocks `before`, which start at `offset`, into `after`. The cursor, a composition and the
 * undo history all map through small steps, but not through a block that is replaced whole.
 */
export function patchBlocks(transform: Transform, offset: number, before: Node[], after: Node[]): void {
  const document = (blocks: Node[]) => transform.doc.copy(Fragment.from(blocks));
  const old = document(before);
  const fresh = document(after);
  const steps = before.length > 0 && after.length > 0 ? wordSteps(old, fresh, offset) : undefined;
  if (steps) for (const step of steps) transform.step(step);
  else transform.replaceWith(offset, offset + old.content.size, after);
}
