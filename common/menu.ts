// A menu is stored as text, with one link on each line: its label, a space, and its address.

export interface MenuItem {
  label: string;
  href: string;
}

export const MOST_MENU_ITEMS = 30;

/** A path on this site, a web address or an e-mail address. Browsers take `//` and `/\` as the start of a host. */
export const isMenuAddress = (href: string) => /^(\/(?![/\\])|#|https?:\/\/[^\s/]|mailto:\S)\S*$/i.test(href);

/** An address has no spaces, so it is the last word of its line. */
export const parseMenu = (text: string): MenuItem[] =>
  text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => {
      const words = line.trim().split(/\s+/);
      return { label: words.slice(0, -1).join(' '), href: words.at(-1) ?? '' };
    });

export const menuText = (items: MenuItem[]) =>
  items
    .map(({ label, href }) => `${label.replace(/\s+/g, ' ').trim()} ${href.trim().replace(/\s/g, '%20')}`)
    .join('\n');
