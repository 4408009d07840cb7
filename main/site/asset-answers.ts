import { answer, FOR_GOOD, type Answer } from './answer';
import type { Frame } from './frame';
import { FONT_FOLDER, readFont } from './theme/fonts';
import { STYLE_SHEET_PATH } from './theme/style-sheet';

const CSS = 'text/css; charset=utf-8';

/** The theme's style sheet and fonts. */
export function createAssetAnswers() {
  const styleSheets = new WeakMap<Frame, Answer>();
  const fonts = new Map<string, Answer>();

  function styleSheetAt(frame: Frame, path: string): Answer {
    const { text, href } = frame.styleSheet;
    // A page that was made just before the settings changed asks for the earlier name.
    if (path !== href) return answer(CSS, text);
    const found = styleSheets.get(frame) ?? answer(CSS, text, { cache: FOR_GOOD });
    styleSheets.set(frame, found);
    return found;
  }

  async function fontAt(path: string): Promise<Answer | undefined> {
    const bytes = fonts.has(path) ? undefined : await readFont(path.slice(FONT_FOLDER.length));
    if (bytes) fonts.set(path, answer('font/woff2', bytes, { cache: FOR_GOOD }));
    return fonts.get(path);
  }

  return (frame: Frame, path: string) => {
    if (path.startsWith(FONT_FOLDER)) return fontAt(path);
    return STYLE_SHEET_PATH.test(path) ? styleSheetAt(frame, path) : undefined;
  };
}
