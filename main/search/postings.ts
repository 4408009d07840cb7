// Where one word stands in all articles, as bytes. Each article that has the word takes one record:
//
//   its number, less the one before · a weight · the size of what follows · each position, less the one before
//
// The weight is one byte. The other numbers take seven bits of each byte, lowest first, and the eighth says "more".

const IN_TITLE = 0x80;
const MOST_COUNTED = 0x7f;
const LONGEST_NUMBER = 5;
/** Lists grow in small steps, because their spare room is most of what the index wastes. */
const GROWTH = 1.2;
const NO_BYTES = new Uint8Array(0);

function sizeOf(number: number): number {
  let size = 1;
  for (let rest = number; rest > 0x7f; rest >>>= 7) size++;
  return size;
}

export class Postings {
  bytes = NO_BYTES;
  size = 0;
  private lastArticle = 0;

  constructor(readonly word: string) {}

  private write(number: number): void {
    let rest = number;
    for (; rest > 0x7f; rest >>>= 7) this.bytes[this.size++] = rest | 0x80;
    this.bytes[this.size++] = rest;
  }

  private beginRecord(article: number, weight: number, positionsSize: number): void {
    const needed = this.size + 2 * LONGEST_NUMBER + 1 + positionsSize;
    if (needed > this.bytes.length) {
      const grown = new Uint8Array(Math.ceil(needed * GROWTH));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.write(article - this.lastArticle);
    this.bytes[this.size++] = weight;
    this.write(positionsSize);
    this.lastArticle = article;
  }

  /** Articles come in rising order, and so do the positions. Those below `titleLength` are in the title. */
  add(article: number, positions: number[], titleLength: number): void {
    let positionsSize = 0;
    let inTitle = 0;
    let previous = -1;
    for (const position of positions) {
      positionsSize += sizeOf(position - previous);
      if (position < titleLength) inTitle++;
      previous = position;
    }
    const weight = (inTitle > 0 ? IN_TITLE : 0) | Math.min(positions.length - inTitle, MOST_COUNTED);
    this.beginRecord(article, weight, positionsSize);
    previous = -1;
    for (const position of positions) {
      this.write(position - previous);
      previous = position;
    }
  }

  /** Writes the list again with only some of its articles. */
  keep(isKept: (article: number) => boolean): void {
    const old = new Reader(this);
    // A record never grows by more than the ones that were dropped before it, so the bytes can move in place.
    this.size = 0;
    this.lastArticle = 0;
    while (old.next()) {
      if (!isKept(old.article)) continue;
      this.write(old.article - this.lastArticle);
      this.lastArticle = old.article;
      this.bytes.copyWithin(this.size, old.weightAt, old.recordEnd);
      this.size += old.recordEnd - old.weightAt;
    }
  }
}

/** Goes forward through a word's articles, and through its positions in each. */
export class Reader {
  article = 0;
  weightAt = 0;
  recordEnd = 0;
  private at = 0;
  private position = -1;
  private readonly bytes: Uint8Array;
  private readonly size: number;

  constructor({ bytes, size }: Postings) {
    this.bytes = bytes;
    this.size = size;
  }

  private read(): number {
    let byte = this.bytes[this.at++] ?? 0;
    let number = byte & 0x7f;
    for (let shift = 7; byte >= 0x80; shift += 7) {
      byte = this.bytes[this.at++] ?? 0;
      number |= (byte & 0x7f) << shift;
    }
    return number;
  }

  /** Moves to the next article, if there is one. */
  next(): boolean {
    if (this.recordEnd >= this.size) return false;
    this.at = this.recordEnd;
    this.article += this.read();
    this.weightAt = this.at++;
    const positionsSize = this.read();
    this.recordEnd = this.at + positionsSize;
    this.position = -1;
    return true;
  }

  get isInTitle(): boolean {
    return (this.bytes[this.weightAt] ?? 0) >= IN_TITLE;
  }

  /** How often the word stands outside the title. */
  get count(): number {
    return (this.bytes[this.weightAt] ?? 0) & MOST_COUNTED;
  }

  /** The first position in this article from `least` on, or -1. */
  positionFrom(least: number): number {
    let { position } = this;
    while (position < least) {
      if (this.at >= this.recordEnd) return -1;
      position += this.read();
    }
    return (this.position = position);
  }
}

const after = (turn: number, readers: Reader[]) => (turn + 1 < readers.length ? turn + 1 : 0);

/** Moves all readers to the next article that they share, if there is one. */
export function nextShared(readers: Reader[]): boolean {
  let wanted = (readers[0]?.article ?? 0) + 1;
  for (let agreed = 0, turn = 0; agreed < readers.length; turn = after(turn, readers)) {
    const reader = readers[turn] as Reader;
    while (reader.article < wanted) if (!reader.next()) return false;
    agreed = reader.article === wanted ? agreed + 1 : 1;
    wanted = reader.article;
  }
  return true;
}

/** Where the readers' words first follow each other in the article that they share, or -1. */
export function phraseStart(readers: Reader[]): number {
  let start = 0;
  for (let agreed = 0, turn = 0; agreed < readers.length; turn = after(turn, readers)) {
    const position = (readers[turn] as Reader).positionFrom(start + turn);
    if (position < 0) return -1;
    agreed = position === start + turn ? agreed + 1 : 1;
    start = position - turn;
  }
  return start;
}
