/** In characters. */
export const COMMENT_LIMITS = { author: 100, email: 254, text: 5000 };
