import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { readHugoSite } from './hugo';
import { hasHugoConfig } from './hugo-config';
import { JEKYLL_CONFIGS, readJekyllSite } from './jekyll';
import { readPlainFolder } from './plain-folder';
import { isWithin, present, type SiteFolder } from './site';

const relative = (root: string, target: string) =>
  path.relative(root, target).split(path.sep).join('/') || '.';

const isJekyll = (folder: string) => present(folder, JEKYLL_CONFIGS) !== undefined;

/** The nearest site, from this folder up, that has a configuration. A Hugo site counts only around its content. */
function configuredSite(folder: string, target: string, now: number): SiteFolder | undefined {
  if (isJekyll(folder)) return readJekyllSite(folder, now);
  if (hasHugoConfig(folder)) {
    const site = readHugoSite(folder, now);
    const chosen = relative(folder, target);
    if (site.contentFolders.some((content) => isWithin(content, chosen) || isWithin(chosen, content)))
      return site;
  }
  return path.dirname(folder) === folder ? undefined : configuredSite(path.dirname(folder), target, now);
}

/** A site without a configuration is known by its folders. */
function unconfiguredSite(folder: string, target: string, now: number): SiteFolder {
  const name = path.basename(folder);
  if (/^_(posts|drafts|pages)$/.test(name) || present(folder, ['_posts', '_drafts']))
    return readJekyllSite(folder, now);
  if (name === 'content' || present(folder, ['content'])) return readHugoSite(folder, now);
  return readPlainFolder(
    folder,
    relative(folder, target),
    now,
    (inner) => isJekyll(inner) || hasHugoConfig(inner),
  );
}

/** Works out which site a file or folder belongs to. `chosen` is its path from the site's root. */
export function findSite(given: string, now: number): { site: SiteFolder; chosen: string } {
  const target = realpathSync.native(given);
  const folder = statSync(target).isDirectory() ? target : path.dirname(target);
  const site = configuredSite(folder, target, now) ?? unconfiguredSite(folder, target, now);
  return { site, chosen: relative(site.root, target) };
}
