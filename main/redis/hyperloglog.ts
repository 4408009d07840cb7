// A HyperLogLog keeps only two things of an element's MurmurHash64A: the lowest 14 bits, which pick a register, and
// the run of zeros above them (hyperloglog.c). Rubric works these out itself, and sends 8 bytes whose hash has those
// bits and no others. The key ends up the same, and an address never reaches the append-only file or a replica.

/** All that a HyperLogLog keeps of an element: its register times 64, plus its run of zeros. */
export type Observation = number;

const SEED = 0xadc83b19n;
const MULTIPLIER = 0xc6a4a7935bd1e995n;
/** The product of the two is 1, modulo 2^64. */
const INVERSE = 0x5f7a0ea7e59b19bdn;
const REGISTER_BITS = 14n;
const LONGEST_RUN = 50;

const times = (left: bigint, right: bigint) => BigInt.asUintN(64, left * right);

/** It shifts by more than half the width, and so undoes itself. */
const fold = (value: bigint) => value ^ (value >> 47n);

const initialState = (length: number) => SEED ^ times(BigInt(length), MULTIPLIER);

function murmurHash64A(text: string): bigint {
  // The zeros fill the last word.
  const bytes = Buffer.from(`${text}\0\0\0\0\0\0\0\0`);
  const length = bytes.length - 8;
  let hash = initialState(length);
  for (let at = 0; at < length; at += 8) {
    const word = bytes.readBigUInt64LE(at);
    const mixed = at + 8 <= length ? times(fold(times(word, MULTIPLIER)), MULTIPLIER) : word;
    hash = times(hash ^ mixed, MULTIPLIER);
  }
  return fold(times(fold(hash), MULTIPLIER));
}

export function observe(element: string): Observation {
  const hash = murmurHash64A(element);
  let rest = Number(hash >> REGISTER_BITS);
  let zeros = 0;
  for (; zeros < LONGEST_RUN && rest % 2 === 0; rest /= 2) zeros++;
  return Number(BigInt.asUintN(14, hash)) * 64 + zeros;
}

/** Runs the steps of the hash of 8 bytes backwards. */
function standInFor(observation: Observation): bigint {
  const hash = BigInt.asUintN(64, BigInt(observation >> 6) | (1n << (REGISTER_BITS + BigInt(observation & 63))));
  const mixed = times(fold(times(fold(hash), INVERSE)), INVERSE) ^ initialState(8);
  return times(fold(times(mixed, INVERSE)), INVERSE);
}

let knownStandIns: BigUint64Array | undefined;

/** The elements to give PFADD, 8 bytes each. Each stands for every element with that observation. */
export function standInsFor(observations: Observation[]): Buffer {
  const known = (knownStandIns ??= new BigUint64Array(2 ** 20));
  const bytes = Buffer.allocUnsafe(8 * observations.length);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  observations.forEach((observation, at) => {
    // Short runs are the common ones, and lie together.
    const place = ((observation & 63) << 14) | (observation >> 6);
    view.setBigUint64(8 * at, (known[place] ||= standInFor(observation)), true);
  });
  return bytes;
}
