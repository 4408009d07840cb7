import { kindOfVisit, type Visit } from '../visitors/visitor';

/** One HTTP request, from a log line or from the site itself. */
export interface Request extends Visit {
  /** Epoch seconds. */
  time: number;
  /** As requested, with its query string. */
  target: string;
  status: number;
  /** The virtual host, where it is known. */
  host?: string;
  /** The line ended before its agent did, so nothing says whether a person asked. */
  cutOff?: boolean;
}

export const REQUEST_KINDS = ['view', 'static', 'bot', 'redirect', 'error', 'other'] as const;
export type RequestKind = (typeof REQUEST_KINDS)[number];

export const LONGEST_PATH = 2048;

const STATIC_EXTENSIONS = `
  css js mjs map wasm webmanifest json xml xsl rss atom txt csv pdf doc docx xls xlsx ppt pptx epub
  png jpg jpeg gif webp avif jxl heic svg ico bmp tif tiff woff woff2 ttf otf eot
  mp3 m4a ogg oga opus wav flac mp4 m4v mov webm ogv avi mkv m3u8 vtt swf
  zip gz tgz bz2 xz zst tar 7z rar jar exe msi dmg deb rpm apk iso`;
const STATIC_FILE = new RegExp(`\\.(?:${STATIC_EXTENSIONS.trim().split(/\s+/).join('|')})$`, 'i');

/** The target without its query string, and without the origin that a request to a proxy has. */
export function pathOf(target: string): string {
  const local = target.startsWith('/') ? target : target.replace(/^https?:\/\/[^/?#]*\/?/i, '/');
  const [query, fragment] = [local.indexOf('?'), local.indexOf('#')];
  const end = fragment >= 0 && (query < 0 || fragment < query) ? fragment : query;
  const path = end < 0 ? local : local.slice(0, end);
  return path.length > LONGEST_PATH ? `${path.slice(0, LONGEST_PATH)}…` : path;
}

/** Each request is of exactly one kind, so the kinds add up to the requests. */
export function kindOfRequest(request: Request, path: string): RequestKind {
  const { method, status } = request;
  const visit = kindOfVisit(request);
  if (visit === 'bot') return 'bot';
  if (status >= 400) return 'error';
  if (status >= 300 && status !== 304) return 'redirect';
  if (STATIC_FILE.test(path)) return 'static';
  const page = method === 'GET' && status >= 200 && path.startsWith('/');
  return page && visit === 'person' && !request.cutOff ? 'view' : 'other';
}
