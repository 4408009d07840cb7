import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../support/scratch';
import { scratchSite } from '../support/scratch-site';

/** Builds a site and gives the HTML of each page by its address. */
export function build(program: string, site: string): Map<string, string> {
  const output = scratchFolder();
  const isJekyll = program === 'jekyll';
  if (!isJekyll) scratchSite({ 'layouts/_default/single.html': '{{ .Content }}' }, site);
  execFileSync(
    program,
    [...(isJekyll ? ['build', '--disable-disk-cache'] : ['--noBuildLock']), '-d', output],
    {
      cwd: site,
      env: { ...process.env, TZ: 'UTC', LANG: 'C.UTF-8', JEKYLL_ENV: 'production' },
      stdio: 'pipe',
    },
  );
  const pages = readdirSync(output, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.html'),
  );
  return new Map(
    pages.map((file) => [
      `/${file}`.replace(/\/index\.html$/, ''),
      readFileSync(path.join(output, file), 'utf8'),
    ]),
  );
}
