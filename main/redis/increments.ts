/** Where a capped sorted set counts the members that it has no room for. increments.lua has the same name. */
export const OTHER = '(other)';

export interface KeyLimits {
  /** Seconds from this write until the key expires. */
  expiry?: number;
  /** For a sorted set: the most members besides OTHER. */
  cap?: number;
}

type Kind = 'counter' | 'fields' | 'members' | 'distinct' | 'flags';

interface Entry extends KeyLimits {
  key: string;
  kind: Kind;
  /** Each amount is in a cell, so that adding to it takes one look-up and not two. */
  amounts: Map<string, { amount: number }>;
}

/** Keys and arguments as increments.lua reads them. */
export interface EncodedIncrements {
  keys: string[];
  args: string[];
}

/** All the arguments of a script that includes increments.lua, as the one JSON list that it takes. */
export function packArguments(texts: string[]): [string] {
  const json = JSON.stringify(texts);
  // cjson refuses half a surrogate pair, which a JSON log can spell and JSON.stringify escapes.
  return [json.includes('\\ud') ? JSON.stringify(texts.map((text) => text.toWellFormed())) : json];
}

/** Increments to keys of one slot, added up in memory. */
export class Increments {
  readonly #entries = new Map<string, Entry>();
  readonly #required = new Set<string>();
  /** Several fields of one key mostly come in a row. */
  #latest: Entry | undefined;

  /** The distinct things counted. Memory, and the time to apply them, grow with it. */
  size = 0;

  /** INCRBY */
  add(key: string, amount = 1, limits?: KeyLimits): void {
    this.#count('counter', key, '', amount, limits);
  }

  /** HINCRBY */
  addToField(key: string, field: string, amount = 1, limits?: KeyLimits): void {
    this.#count('fields', key, field, amount, limits);
  }

  /** ZINCRBY */
  addToMember(key: string, member: string, amount = 1, limits?: KeyLimits): void {
    this.#count('members', key, member, amount, limits);
  }

  /** PFADD */
  addDistinct(key: string, element: string, limits?: KeyLimits): void {
    this.#count('distinct', key, element, 1, limits);
  }

  /** SETRANGE of one `1` */
  setFlag(key: string, offset: number, limits?: KeyLimits): void {
    this.#count('flags', key, String(offset), 1, limits);
  }

  /** Nothing is applied unless this key exists by then, so late counts do not revive what was deleted. */
  require(key: string): void {
    this.#required.add(key);
  }

  /** In pieces of at most `most` distinct things, each of which can be applied by itself. */
  encode(most = Infinity): EncodedIncrements[] {
    const pieces: EncodedIncrements[] = [];
    let piece: EncodedIncrements = { keys: [], args: [] };
    let room = 0;
    for (const [key, { kind, expiry = 0, cap = 0, amounts }] of this.#entries) {
      let [unwritten, inThisPiece] = [amounts.size, 0];
      for (const [name, { amount }] of amounts) {
        if (room === 0) {
          const keys = [...this.#required];
          pieces.push((piece = { keys, args: keys.flatMap(() => ['required', '0', '0', '0']) }));
          room = most;
        }
        if (inThisPiece === 0) {
          inThisPiece = Math.min(unwritten, room);
          piece.keys.push(key);
          piece.args.push(
            kind,
            `${expiry}`,
            `${cap}`,
            `${kind === 'distinct' ? inThisPiece : 2 * inThisPiece}`,
          );
        }
        if (kind === 'distinct') piece.args.push(name);
        else piece.args.push(name, `${amount}`);
        room--;
        unwritten--;
        inThisPiece--;
      }
    }
    return pieces;
  }

  #count(kind: Kind, key: string, name: string, amount: number, limits?: KeyLimits): void {
    let entry = this.#latest?.key === key ? this.#latest : this.#entries.get(key);
    if (!entry) {
      entry = { key, kind, expiry: limits?.expiry, cap: limits?.cap, amounts: new Map() };
      this.#entries.set(key, entry);
    }
    this.#latest = entry;
    const cell = entry.amounts.get(name);
    if (cell) cell.amount += amount;
    else {
      entry.amounts.set(name, { amount });
      this.size++;
    }
  }
}
