import { FINGERPRINT_BYTES } from '../../visits/blocks';

/** The first 48 bits of the hash of a line. It is compared only with those of lines of the same hour. */
export interface Fingerprint {
  high: number;
  /** 16 bits. */
  low: number;
}

/** Gathers fingerprints, and packs them as they are stored. */
export class FingerprintList {
  readonly #parts: number[] = [];

  add(high: number, low: number): void {
    this.#parts.push(high, low);
  }

  pack(): Buffer {
    const parts = this.#parts;
    const bytes = Buffer.allocUnsafe((FINGERPRINT_BYTES * parts.length) / 2);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let part = 0, at = 0; part < parts.length; part += 2, at += FINGERPRINT_BYTES) {
      view.setInt32(at, parts[part] ?? 0, true);
      view.setUint16(at + 4, parts[part + 1] ?? 0, true);
    }
    return bytes;
  }
}

/** A slot is a fingerprint's two parts and its count, which is 0 while the slot is free. */
const SLOT = 3;

/** How often each fingerprint has come. A Map of millions would take five times the memory, and be slower. */
export class FingerprintCounts {
  #slots = new Int32Array(SLOT * 64);
  #distinct = 0;
  /** All fingerprints, each as often as it has come. */
  size = 0;

  countOf(high: number, low: number): number {
    return this.#slots[this.#find(high, low) + 2] ?? 0;
  }

  /** Returns how often it has come now. */
  add(high: number, low: number, amount = 1): number {
    const at = this.#find(high, low);
    const count = (this.#slots[at + 2] ?? 0) + amount;
    this.#slots[at] = high;
    this.#slots[at + 1] = low;
    this.#slots[at + 2] = count;
    this.size += amount;
    if (count === amount && 3 * ++this.#distinct > (2 * this.#slots.length) / SLOT) this.#grow();
    return count;
  }

  addPacked(bytes: Buffer): this {
    for (let at = 0; at + FINGERPRINT_BYTES <= bytes.length; at += FINGERPRINT_BYTES)
      this.add(bytes.readInt32LE(at), bytes.readUInt16LE(at + 4));
    return this;
  }

  pack(): Buffer {
    const all = new FingerprintList();
    const slots = this.#slots;
    for (let at = 0; at < slots.length; at += SLOT)
      for (let left = slots[at + 2] ?? 0; left > 0; left--) all.add(slots[at] ?? 0, slots[at + 1] ?? 0);
    return all.pack();
  }

  #find(high: number, low: number): number {
    const slots = this.#slots;
    let at = SLOT * (high & (slots.length / SLOT - 1));
    while (slots[at + 2] !== 0 && (slots[at] !== high || slots[at + 1] !== low))
      at = at + SLOT === slots.length ? 0 : at + SLOT;
    return at;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * (old.length < 50_000 ? 4 : 2));
    this.#distinct = this.size = 0;
    for (let at = 0; at < old.length; at += SLOT)
      if (old[at + 2] !== 0) this.add(old[at] ?? 0, old[at + 1] ?? 0, old[at + 2]);
  }
}

/** More lines than this are kept packed, at 6 bytes each, until their hour comes again. */
const MOST_UNPACKED = 1_000_000;

/** Counts how often one file has had each of its lines so far. */
export function createOccurrences() {
  const unpacked = new Map<number, FingerprintCounts>();
  const packed = new Map<number, Buffer>();
  const usedLately = new Set<number>();
  let latest: { hour: number; counts: FingerprintCounts } | undefined;

  function turnTo(hour: number) {
    const counts =
      unpacked.get(hour) ?? new FingerprintCounts().addPacked(packed.get(hour) ?? Buffer.alloc(0));
    packed.delete(hour);
    unpacked.set(hour, counts);
    usedLately.add(hour);
    return (latest = { hour, counts });
  }

  return {
    /** 1 for a line's first time in the file, 2 for its second. */
    add: (hour: number, { high, low }: Fingerprint) =>
      (latest?.hour === hour ? latest : turnTo(hour)).counts.add(high, low),
    /** Packs the hours that have had no line since the last call, if memory is short. */
    packIdle(): void {
      const size = [...unpacked.values()].reduce((sum, counts) => sum + counts.size, 0);
      for (const [hour, counts] of size > MOST_UNPACKED ? unpacked : []) {
        if (usedLately.has(hour)) continue;
        packed.set(hour, counts.pack());
        unpacked.delete(hour);
      }
      usedLately.clear();
      latest = undefined;
    },
  };
}
