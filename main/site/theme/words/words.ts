import { ar } from './ar';
import { de } from './de';
import { en, type CountName, type Phrases } from './en';
import { es } from './es';
import { fr } from './fr';
import { he } from './he';
import { it } from './it';
import { ja } from './ja';
import { pt } from './pt';
import { ru } from './ru';
import { zh } from './zh';
import { zhHant } from './zh-hant';

const LANGUAGES: Partial<Record<string, Phrases>> = { ar, de, en, es, fr, he, it, ja, pt, ru, zh };
const RIGHT_TO_LEFT = new Set(['Arab', 'Hebr', 'Thaa', 'Syrc', 'Nkoo', 'Adlm']);

export type Words = ReturnType<typeof wordsOf>;

/** The theme's words and number forms for a BCP 47 tag. A language that it lacks gets English words. */
export function wordsOf(tag: string) {
  const { language, script = '' } = new Intl.Locale(tag).maximize();
  const phrases: Phrases = language === 'zh' && script === 'Hant' ? zhHant : (LANGUAGES[language] ?? en);
  const plurals = new Intl.PluralRules(phrases === en ? 'en' : tag);
  const numbers = new Intl.NumberFormat(tag);
  return {
    ...phrases,
    direction: RIGHT_TO_LEFT.has(script) ? 'rtl' : 'ltr',
    number: (value: number) => numbers.format(value),
    count(name: CountName, value: number): string {
      const forms = phrases.counts[name];
      return (forms[plurals.select(value)] ?? forms.other).replace('#', numbers.format(value));
    },
  };
}
