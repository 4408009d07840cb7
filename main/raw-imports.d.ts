/** Vite inlines a file imported with `?raw` as a string: Lua scripts and the site's style sheet. */
declare module '*?raw' {
  const text: string;
  export default text;
}

interface ImportMeta {
  /** Vite bundles each file that matches, and gives a function that loads it. */
  glob<Loaded>(
    patterns: string[],
    options: { query: string; import: string },
  ): Record<string, () => Promise<Loaded>>;
}
