import path from 'node:path/posix';
import { decodeOrKeep } from '../../../common/link-address';
import { ANY_FILE } from './file-addresses';
import type { FileLocation } from './source';

/** Where the site kept its uploads, as far as the export tells. */
export interface UploadHosts {
  hosts: Set<string>;
  /** The attachments, by `originalOf` their paths below the uploads folder. */
  attachments: Set<string>;
}

const FOLDERS = ['wp-content/uploads', 'uploads'];
const CDN_HOST =
  /cdn|cloudfront\.net$|amazonaws\.com$|googleapis\.com$|wpengine|\.(wp|wordpress)\.com$|^(static|media|assets)\d*\./;
/** Shops and membership plugins keep here what only buyers may have. */
const GUARDED = /^(woocommerce_uploads|dlm_uploads|edd|mepr|private|protected)\//;

export const hostOf = (address: string) =>
  (URL.parse(address)?.host ?? '').replace(/^www\./, '').replace('.files.wordpress.com', '.wordpress.com');

/** WordPress names the smaller forms of a picture by their size. */
export const originalOf = (name: string) => name.replace(/-(\d+x\d+|scaled)(?=\.\w+$)/, '');

/** The path below the uploads folder. WordPress.com and some CDNs have only the year and the month before the name. */
export function uploadPathOf({ pathname }: URL): string | undefined {
  const decoded = path.normalize(decodeOrKeep(pathname));
  const inFolder = /\/uploads\/(.*\.\w+)$/s.exec(decoded)?.[1];
  return inFolder ?? (ANY_FILE.test(decoded) ? /\/(\d{4}\/\d\d\/[^/]+)$/.exec(decoded)?.[1] : undefined);
}

/** Where an address may be found, if it is that of one of the site's files. */
export function locateUpload(written: string, site: string, known: UploadHosts): FileLocation | undefined {
  const given = URL.parse(written, URL.canParse(site) ? `${site}/` : 'https://unknown.invalid');
  if (!given || !/^https?:$/.test(given.protocol)) return undefined;
  // Jetpack's CDN has the original host at the start of its paths.
  const url = (/^i\d\.wp\.com$/.test(given.host) && URL.parse(`https:/${given.pathname}`)) || given;
  const isHostless = url.host === 'unknown.invalid';
  const host = hostOf(url.href);
  const isOwn = isHostless || known.hosts.has(host);
  const address = isHostless ? url.pathname : url.origin + url.pathname;

  const below = uploadPathOf(url);
  if (!below)
    return isOwn && ANY_FILE.test(url.pathname) ? { address, places: [], isCertain: true } : undefined;
  const isCertain = isOwn || known.attachments.has(originalOf(below));
  const isNear = CDN_HOST.test(host) || known.hosts.has(host.replace(/^[^.]+\./, ''));
  if (!isCertain && !isNear) return undefined;
  const names = GUARDED.test(below) ? [] : [below, originalOf(below), below.replace(/^sites\/\d+\//, '')];
  const places = names.flatMap((name) => FOLDERS.map((folder) => `${folder}/${name}`));
  return { address, places, isCertain };
}
