import { hash } from 'node:crypto';
import type { SiteSettings } from '../../../common/site-settings';
import { readableAccent } from './accent';
import articleStyles from './article.css?raw';
import blockStyles from './blocks.css?raw';
import cardStyles from './cards.css?raw';
import { fontRules, fontVariables, inlineFontRules } from './fonts';
import formStyles from './forms.css?raw';
import listStyles from './lists.css?raw';
import { Markup } from './markup';
import proseStyles from './prose.css?raw';
import siteStyles from './site.css?raw';

const THEME = siteStyles + listStyles + formStyles + articleStyles + proseStyles + blockStyles + cardStyles;

export const STYLE_SHEET_PATH = /^\/assets\/site-[\da-f]+\.css$/;

/** The site's own CSS comes last, so it wins, and a mistake in it spoils none of the theme's rules. */
const rulesOf = ({ accent, typeface, css }: SiteSettings) => `${THEME}
:root { --accent: ${readableAccent(accent, 'light')}; ${fontVariables(typeface)} }
@media (prefers-color-scheme: dark) { :root { --accent: ${readableAccent(accent, 'dark')}; } }
${css}
`;

export function styleSheetOf(settings: SiteSettings) {
  const text = fontRules(settings.typeface) + rulesOf(settings);
  // Named by its content, so browsers keep it for good.
  return { text, href: `/assets/site-${hash('sha1', text).slice(0, 10)}.css` };
}

/** A finished page with its styles and fonts inside it, for the window, which can load neither. */
export async function withInlineStyles(page: Markup, settings: SiteSettings): Promise<Markup> {
  // In CSS a backslash before a slash changes nothing, and in HTML it keeps the element from ending.
  const rules = rulesOf(settings).replaceAll('</', '<\\/');
  const style = `<style>${await inlineFontRules(settings.typeface, page.text)}${rules}</style>`;
  return new Markup(page.text.replace('</head>', () => `${style}</head>`));
}
