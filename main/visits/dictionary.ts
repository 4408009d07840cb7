/**
 * A value that comes again and again, and remembers its place in the dictionary that it was last put in. That is
 * several times faster than looking its text up.
 */
export class Term {
  #dictionary = 0;
  #place = 0;

  constructor(readonly text: string) {}

  placeIn(dictionary: Dictionary): number {
    if (this.#dictionary !== dictionary.id) {
      this.#dictionary = dictionary.id;
      this.#place = dictionary.placeOf(this.text);
    }
    return this.#place;
  }
}

let dictionaries = 0;

/** Numbers texts in the order in which they first come. */
export class Dictionary {
  /** Terms know it by this, so that they do not keep it in memory. */
  readonly id = ++dictionaries;
  readonly values: string[] = [];
  readonly #places = new Map<string, number>();

  placeOf(value: string): number {
    let place = this.#places.get(value);
    if (place === undefined) this.#places.set(value, (place = this.values.push(value) - 1));
    return place;
  }
}
