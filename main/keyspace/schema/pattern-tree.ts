// Infers key patterns. Keys go into a tree, a segment to a level, and siblings that are values of one variable are
// folded together, both now and then on the way, which bounds the tree's size, and at the end.
import type { Measured } from '../walk';
import { ANY, BINARY, isPlaceholder, splitKey, WIDENINGS } from './segments';
import { countKey, mergeTallies, type Tallies, type Tally } from './tally';

interface Branch {
  children: Map<string, Branch>;
  tallies: Tallies;
  /** Segments that were folded into `<name>` although many keys have them. Their later keys go straight there. */
  folded?: Set<string>;
}

interface Leaf {
  path: string[];
  type: string;
  tally: Tally;
}

/** So many siblings that each lead to single keys are data, not vocabulary. A first segment needs more proof. */
const MANY = { first: 64, later: 16 };
/** So many siblings are data however many keys each leads to. */
const TOO_MANY = { first: 500, later: 100 };
/** Siblings that have so many endings in common are instances of one thing, as queues or tenants are. */
const SHARED_ENDINGS = 3;
/** A single key, which SCAN may give twice. */
const RARE = 2;
const BRANCHES_BETWEEN_FOLDS = 5000;

const newBranch = (): Branch => ({ children: new Map(), tallies: new Map() });

function leavesOf(branch: Branch, path: string[] = [], leaves: Leaf[] = []): Leaf[] {
  for (const [type, tally] of branch.tallies) leaves.push({ path, type, tally });
  for (const [segment, child] of branch.children) leavesOf(child, [...path, segment], leaves);
  return leaves;
}

const keysBelow = (branch: Branch) => leavesOf(branch).reduce((sum, { tally }) => sum + tally.count, 0);

function remember(parent: Branch, segment: string): void {
  parent.folded ??= new Set();
  if (parent.folded.size < TOO_MANY.first) parent.folded.add(segment);
}

function mergeBranch(parent: Branch, segment: string, branch: Branch): void {
  const into = parent.children.get(segment);
  if (!into) return void parent.children.set(segment, branch);
  mergeTallies(into.tallies, branch.tallies);
  for (const segment of branch.folded ?? []) remember(into, segment);
  for (const [next, child] of branch.children) mergeBranch(into, next, child);
}

function rename(parent: Branch, from: string, to: string): void {
  const branch = parent.children.get(from);
  if (!branch || from === to) return;
  if (to === ANY && !from.includes('<') && keysBelow(branch) > RARE) remember(parent, from);
  parent.children.delete(from);
  mergeBranch(parent, to, branch);
}

/** A rough outline of what lies below: how deep, and of which type. */
const outlineOf = ({ path, type }: Leaf) => `${path.length} ${type}`;
const outlinesOf = (branch?: Branch) => new Set(branch && leavesOf(branch).map(outlineOf));

function foldManyValues(parent: Branch, place: keyof typeof MANY): void {
  const siblings = [...parent.children].map(([segment, child]) => {
    const leaves = leavesOf(child);
    const rare = leaves.every(({ tally }) => tally.count <= RARE);
    return { segment, rare, outlines: [...new Set(leaves.map(outlineOf))] };
  });
  const commonAreData =
    siblings.filter(({ rare }) => !rare).length + (parent.folded?.size ?? 0) >= TOO_MANY[place];
  let values = siblings.filter(({ segment, rare }) => (rare || commonAreData) && !isPlaceholder(segment));

  for (const [step, widen] of WIDENINGS.entries()) {
    const groups = new Map<string, Map<string, string[]>>();
    for (const { segment, outlines } of values) {
      const wider = widen(segment);
      if (!wider) continue;
      const byOutline = groups.get(wider) ?? new Map<string, string[]>();
      groups.set(wider, byOutline);
      for (const outline of outlines) {
        if (!byOutline.get(outline)?.push(segment)) byOutline.set(outline, [segment]);
      }
    }
    for (const [wider, byOutline] of groups) {
      const settled = outlinesOf(parent.children.get(wider));
      const enough = wider === ANY ? MANY[place] : MANY.later;
      // Length alone only sends a token that happened to look like words after the others.
      const isEnough = (segments: string[]) => step > 0 && segments.length >= enough;
      for (const [outline, segments] of byOutline) {
        if (settled.has(outline) || isEnough(segments))
          for (const one of segments) rename(parent, one, wider);
      }
    }
    values = values.filter(({ segment }) => parent.children.has(segment));
  }
}

/** Among free-form values, a few look like numbers or share a beginning by chance. */
function foldChanceForms(parent: Branch): void {
  const any = parent.children.get(ANY);
  if (!any) return;
  const outlines = outlinesOf(any);
  const size = keysBelow(any);
  for (const [segment, child] of [...parent.children]) {
    const alike = segment.includes('<') && [...outlinesOf(child)].every((outline) => outlines.has(outline));
    if (alike && keysBelow(child) < size / 4) rename(parent, segment, ANY);
  }
}

/** Among random bytes, a few begin with text and a colon by chance. */
function foldChanceText(parent: Branch): void {
  const binary = parent.children.get(BINARY);
  if (!binary) return;
  const size = keysBelow(binary);
  for (const [segment, child] of [...parent.children]) {
    const leaves = leavesOf(child);
    const alike = leaves.every(({ path, type }) => path.at(-1) === BINARY && binary.tallies.has(type));
    if (!alike || keysBelow(child) >= size / 100) continue;
    parent.children.delete(segment);
    for (const { type, tally } of leaves) mergeTallies(binary.tallies, new Map([[type, tally]]));
  }
}

/**
 * Whether a branch only repeats what the free-form values beside it lead to. That must include a fixed word, or
 * where siblings have been folded already, a further free-form segment.
 */
function repeats(branch: Branch, { children, folded }: Branch): boolean {
  const any = children.get(ANY);
  const leaves = leavesOf(branch);
  const reach = ({ path }: Leaf) => path.reduce((at, segment) => at?.children.get(segment), any);
  return (
    leaves.every((leaf) => reach(leaf)?.tallies.has(leaf.type)) &&
    leaves.some(({ path }) => !path.every(isPlaceholder) || (folded && path.includes(ANY)))
  );
}

function foldInstances(parent: Branch): void {
  for (const [segment, child] of [...parent.children]) {
    if (!segment.includes('<') && repeats(child, parent)) rename(parent, segment, ANY);
  }
  const endingsOf = (branch: Branch) =>
    new Set(leavesOf(branch).map(({ path, type }) => [...path, type].join()));
  const siblings = [...parent.children]
    .filter(([segment]) => segment === ANY || !segment.includes('<'))
    .map(([segment, child]) => ({ segment, endings: endingsOf(child) }))
    .filter(({ endings }) => endings.size >= SHARED_ENDINGS);
  const instances = siblings.filter((one) =>
    siblings.some((other) => {
      const shared = [...one.endings].filter((ending) => other.endings.has(ending)).length;
      return one !== other && shared >= Math.max(SHARED_ENDINGS, one.endings.size / 3);
    }),
  );
  for (const { segment } of instances) rename(parent, segment, ANY);
}

function fold(branch: Branch, place: keyof typeof MANY): void {
  const foldChildren = () => branch.children.forEach((child) => fold(child, 'later'));
  foldChildren();
  const before = branch.children.size;
  if (before < 2) return;
  foldChanceText(branch);
  foldManyValues(branch, place);
  if (place === 'later') {
    foldChanceForms(branch);
    foldInstances(branch);
  }
  // Folding brings cousins together as siblings.
  if (branch.children.size < before) foldChildren();
}

/** The free-form branch that a last segment would be folded into anyway, if that is the only branch. */
function soleVariable({ children }: Branch, segment: string, type: string): Branch | undefined {
  const any = children.size === 1 && !segment.includes('<') ? children.get(ANY) : undefined;
  return any?.tallies.has(type) ? any : undefined;
}

export function createPatternTree() {
  /** A tree for each separator. */
  const roots = new Map<string, Branch>();
  let grown = 0;
  let allowance = BRANCHES_BETWEEN_FOLDS;

  /** The patterns of the keys so far. */
  const patterns = () =>
    [...roots].flatMap(([separator, root]) => {
      fold(root, 'first');
      return leavesOf(root).map(({ path, type, tally }) => ({ pattern: path.join(separator), type, tally }));
    });

  return {
    patterns,
    add(name: string, key: Omit<Measured, 'key'>): void {
      const { separator, segments } = splitKey(name);
      let branch = roots.get(separator) ?? newBranch();
      if (branch.children.size === 0) roots.set(separator, branch);
      for (const [depth, written] of segments.entries()) {
        const segment = branch.folded?.has(written) ? ANY : written;
        let child = branch.children.get(segment);
        // Most keys only add one more value of a known variable, and need no branch of their own.
        if (!child && depth === segments.length - 1) child = soleVariable(branch, segment, key.type);
        if (!child) {
          branch.children.set(segment, (child = newBranch()));
          grown++;
        }
        branch = child;
      }
      countKey(branch.tallies, name, key);
      // A fold visits the whole tree, so a tree that stays large is folded less often.
      if (grown < allowance) return;
      grown = 0;
      allowance = Math.max(BRANCHES_BETWEEN_FOLDS, patterns().length);
    },
  };
}
