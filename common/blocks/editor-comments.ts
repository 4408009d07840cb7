// WordPress and Ghost put a comment on either side of each block.

/** One that ends in `/-->` is a block of its own. */
export const OPENER = /^<!--\s*(wp:|kg-card-begin)(?:(?!-->)[^])*(?<!\/)-->/;
const CLOSER = /^<!--\s*(\/wp:|kg-card-end)[^>]*-->/;

const isWhole = (pattern: RegExp, text: string) => pattern.exec(text)?.[0] === text;
export const isOpener = (text: string) => isWhole(OPENER, text.trim());
export const isCloser = (text: string) => isWhole(CLOSER, text.trim());
