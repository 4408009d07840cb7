import path from 'node:path';

export const APP_SCHEME = 'rubric';
export const APP_URL = `${APP_SCHEME}://app/`;

/** Styles may be inline because React and the editor set them; scripts may not. Nothing comes from the network. */
export const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** The file that an address of the app's scheme names, provided that it lies inside `folder`. */
export function fileInside(folder: string, url: string): string | undefined {
  try {
    const { host, pathname } = new URL(url);
    const file = path.join(folder, pathname === '/' ? 'index.html' : decodeURIComponent(pathname));
    return host === 'app' && file.startsWith(folder + path.sep) ? file : undefined;
  } catch {
    return undefined;
  }
}

/** Node gives custom schemes no `origin`, so the parts are compared. */
export function sameOrigin(url: string, trusted: string): boolean {
  const left = URL.parse(url);
  const right = new URL(trusted);
  return left?.protocol === right.protocol && left.host === right.host;
}

/** The parsed form of an address that may go to the system's browser. */
export function webLink(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed && ['http:', 'https:'].includes(parsed.protocol) ? parsed.href : undefined;
}
