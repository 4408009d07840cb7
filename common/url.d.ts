// Node and the window both have this class, but its types come only with theirs, which this folder must not see.
declare class URL {
  constructor(address: string);
  static parse(address: string): URL | null;
  readonly href: string;
  readonly hostname: string;
  readonly pathname: string;
  readonly hash: string;
  readonly searchParams: { get(name: string): string | null; set(name: string, value: string): void };
}
