import { refuse } from '../item-faults';

/**
 * The generators' globs, which differ from those of the shell and so of npm's libraries. To Hugo, `**` crosses
 * slashes wherever it stands. To Ruby's `File.fnmatch`, so does a single `*`, and braces are plain text.
 */
export function globPattern(glob: string, dialect: 'hugo' | 'fnmatch'): RegExp {
  const isHugo = dialect === 'hugo';
  let depth = 0;
  const source = glob.replace(/\*+|\[[!^]?[^\]]+\]|\\?[^]/g, (piece) => {
    if (piece.startsWith('*')) return isHugo && piece === '*' ? '[^/]*' : '.*';
    if (piece === '?') return isHugo ? '[^/]' : '.';
    if (piece.length > 2) return piece.replace('[!', '[^');
    if (isHugo && piece === '{') return (depth++, '(?:');
    if (depth > 0 && piece === ',') return '|';
    if (depth > 0 && piece === '}') return (depth--, ')');
    return piece.slice(-1).replace(/[^\w]/, '\\$&');
  });
  return patternOf(`^${source}$`, isHugo ? 'is' : 's', glob);
}

export function patternOf(source: string, flags: string, written = source): RegExp {
  try {
    return new RegExp(source, flags);
  } catch {
    return refuse(
      `The site's pattern "${written.slice(0, 80)}" cannot be read, and it may say what is private.`,
    );
  }
}
