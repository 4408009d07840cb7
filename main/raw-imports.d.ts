/** Vite inlines a file imported with `?raw` as a string: Lua scripts and the site's style sheet. */
declare module '*?raw' {
  const text: string;
  export default text;
}
