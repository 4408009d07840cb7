import { dirname, join } from 'node:path/posix';
import { decodeOrKeep } from '../../../../common/link-address';
import { ANY_FILE, isRemote, PICTURE_FILE } from '../file-addresses';
import { firstText } from '../front-matter';
import type { FileLocation, SourceFiles } from '../source';
import type { Page } from './page';
import { isWithin, type SiteFolder } from './site';

/** The path at which the site began, with a slash at each end. */
export const baseOf = ({ address, config }: SiteFolder) =>
  join('/', address?.pathname ?? firstText(config, 'baseurl').replace(/^https?:.*/, ''), '/');

/** Whether the generator copied a file into the site. A link must not publish one that it kept back. */
function wasServed(site: SiteFolder, place: string): boolean {
  if (/(^|\/)\./.test(place) || site.leftOut.some(({ item }) => isWithin(item, place))) return false;
  if (site.generator === 'none') return true;
  if (site.generator === 'jekyll') return !/(^|\/)_/.test(place) && site.files.includes(place);
  return site.staticFolders.some((folder) => !/^(\.|assets)$/.test(folder) && isWithin(folder, place));
}

function locate(site: SiteFolder, page: Page, written: string, isPicture: boolean): FileLocation | undefined {
  if (!isPicture && !ANY_FILE.test(written)) return undefined;
  const mustBePicture = isPicture || PICTURE_FILE.test(written);
  const host = site.address?.host;
  const url = URL.parse(written, `${site.address?.origin ?? 'https://site'}${join('/', page.address ?? '')}`);
  if (!url || (isRemote(written) && url.host.replace(/^www\./, '') !== host?.replace(/^www\./, '')))
    return undefined;

  const asWritten = decodeOrKeep(isRemote(written) ? url.pathname : written.replace(/[?#].*/s, ''));
  const base = baseOf(site);
  const fromTop = (place: string) => (place.startsWith(base) ? place.slice(base.length) : place);
  const tops = [asWritten, decodeOrKeep(url.pathname)].flatMap((place) =>
    site.staticFolders.map((folder) => join(folder, fromTop(place))),
  );
  const places = asWritten.startsWith('/') ? tops : [join(dirname(page.file), asWritten), ...tops];
  return {
    address: (host ? url.origin : '') + url.pathname,
    // Themes show pictures from folders that are not copied as they are.
    places: mustBePicture ? places : places.filter((place) => wasServed(site, place)),
    isCertain: true,
    mustBePicture,
  };
}

export const filesOf = (site: SiteFolder, page: Page): SourceFiles => ({
  root: site.root,
  locate: (address, isPicture) => locate(site, page, address, isPicture),
  whenMissing: "The file is not among the site's published files, so its address stays as it was.",
});
