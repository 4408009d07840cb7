import type { Markup } from './markup';

const WORDS_A_MINUTE = 230;
/** Chinese and Japanese have no spaces, and are counted by the character. */
const CHARACTERS_A_MINUTE = 500;

const isUnspaced = (code: number) => code >= 0x3040 && code <= 0x9fff;

/** Of a sanitised body, in which every `<` starts a tag and every `>` ends one. At least 1. */
export function readingMinutes({ text }: Markup): number {
  let words = 0;
  let characters = 0;
  let isInWord = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isTag = text[at] === '<';
    if (isTag) at = Math.max(at, text.indexOf('>', at));
    if (isUnspaced(code)) characters++;
    const isLetter = code > 32 && !isTag && !isUnspaced(code);
    if (isLetter && !isInWord) words++;
    isInWord = isLetter;
  }
  return Math.max(1, Math.round(words / WORDS_A_MINUTE + characters / CHARACTERS_A_MINUTE));
}
