import { remembered } from '../visitors/remembered';
import { kindOfVisit, type Visit } from '../visitors/visitor';
import { utmOf } from '../visits/describe';
import { joinFields } from '../visits/rows';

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

export type RequestKind = 'view' | 'static' | 'bot' | 'redirect' | 'error' | 'other';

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

/** What a target says, whoever asked for it. */
export const describeTarget = remembered(8_000_000, (target) => {
  const path = pathOf(target);
  return { path, isStatic: STATIC_FILE.test(path), place: joinFields(path), utm: utmOf(target) };
});

/** Each request is of exactly one kind, so the kinds add up to the requests. */
export function kindOfRequest(
  request: Request,
  { path, isStatic } = describeTarget(request.target),
): RequestKind {
  const { method, status } = request;
  const visit = kindOfVisit(request);
  if (visit === 'bot') return 'bot';
  if (status >= 400) return 'error';
  if (status >= 300 && status !== 304) return 'redirect';
  if (isStatic) return 'static';
  const page = method === 'GET' && status >= 200 && path.startsWith('/');
  return page && visit === 'person' && !request.cutOff ? 'view' : 'other';
}

/** A log's times are whole minutes, so this reaches into the next. */
const RETURN_SECONDS = 60;
const MOST_FORMS = 10_000;

/**
 * Gives the kind of each request of a stream. After a like or a comment the browser is sent back to the page that it
 * had open, with 303, and that is not another view.
 */
export function createRequestJudge() {
  const sentBackAt = new Map<string, number>();
  return (request: Request, target = describeTarget(request.target)): RequestKind => {
    const kind = kindOfRequest(request, target);
    const isForm = request.status === 303 && request.method === 'POST';
    if (!isForm && (kind !== 'view' || sentBackAt.size === 0)) return kind;
    const reader = `${request.client} ${target.path}`;
    const time = sentBackAt.get(reader) ?? -Infinity;
    sentBackAt.delete(reader);
    if (sentBackAt.size >= MOST_FORMS) sentBackAt.clear();
    if (isForm) sentBackAt.set(reader, request.time);
    return !isForm && Math.abs(request.time - time) <= RETURN_SECONDS ? 'other' : kind;
  };
}
