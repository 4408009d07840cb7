// Reads start tags that the sanitiser wrote, where each attribute is in double quotes.

/** Still escaped. */
export const attributeOf = (tag: string, name: string) => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1];

export const hasClass = (tag: string, ...names: string[]) =>
  (attributeOf(tag, 'class') ?? '').split(/\s+/).some((name) => names.includes(name));
