import { seededRandom } from '../../common/seeded-random';
import { page } from './sites';

function chooser(seed: number) {
  const random = seededRandom(seed);
  const pick = (...choices: string[]) => random.pick(choices);
  /** Some of the lines, in any order. */
  const some = (share: number, ...lines: string[]) =>
    lines
      .filter(() => random.next() < share)
      .map((line) => ({ line, place: random.next() }))
      .sort((left, right) => left.place - right.place)
      .map(({ line }) => line)
      .join('\n');
  return { pick, some };
}

const PAGES = 60;
const DATES = ['2020-01-02', '2021-12-31T23:30:00-05:00', '2019-06-07T01:00:00+09:00', '2999-01-01'];

export function seededHugoSite(seed: number): Record<string, string> {
  const { pick, some } = chooser(seed);
  const pattern = pick(
    '/:year/:month/:day/:slug/',
    '/:sections/:title/',
    '/:06/:yearday/:slugorcontentbasename/:title/',
    '/p/:contentbasename/:title',
  );
  const files: Record<string, string> = {
    [pick('hugo.yaml', 'config.yaml', 'config/_default/hugo.yaml')]: [
      `baseURL: https://blog.example/${pick('', 'sub/')}`,
      some(0.25, 'buildDrafts: true', 'buildFuture: true', 'buildExpired: true', 'uglyURLs: true'),
      some(0.3, 'disablePathToLower: true', 'removePathAccents: true', 'timeZone: Asia/Tokyo'),
      some(
        0.5,
        `permalinks: {posts: "${pattern}"}`,
        `ignoreFiles: ['${pick('7\\.md$', '/deep/', 'notes')}']`,
      ),
      some(
        0.3,
        `cascade: {draft: true, target: {path: "${pick('/notes/**', '/posts/*', '/{docs,notes}/**')}"}}`,
      ),
      some(
        0.5,
        `languages: {en: {weight: 1}, fr: {weight: 2, disabled: ${pick('true', 'false', 'false')}}}\n${some(0.4, 'defaultContentLanguageInSubdir: true')}`,
      ),
    ].join('\n'),
  };
  for (const folder of ['posts', 'posts/deep', 'docs']) {
    const cascade = pick(
      'draft: true',
      'draft: false',
      'build: {render: link}',
      'expiryDate: 2001-01-01',
      'x: 1',
    );
    if (pick('', 'index'))
      files[`content/${folder}/_index.md`] = `---\ncascade: {${cascade}, target: {kind: page}}\n---\n`;
  }
  for (let number = 0; number < PAGES; number++) {
    const folder = pick('', 'posts/', 'posts/', 'posts/deep/', 'docs/', 'notes/', 'docs/Long Reads/');
    const name = pick(
      `a${number}`,
      `Thé ${number}`,
      `b${number}/index`,
      `b${number % 3}/index`,
      `b${number % 3}/part${number}`,
    );
    const matter = some(
      0.15,
      `draft: ${pick('true', 'false')}`,
      `publishDate: ${pick(...DATES)}`,
      `expiryDate: ${pick(...DATES)}`,
      `build: {render: ${pick('never', 'link', 'always')}}`,
      `slug: Own-${number}`,
      `url: /chosen/${number}${pick('/', '.html')}`,
      `aliases: [/was/${number}]`,
    );
    const title = `${pick("It's tea, again!", 'Déjà vu - twice', 'C++ & Go')} ${number}`;
    // Versions of Hugo differ on whether an index in a language that is not built makes a bundle.
    const language = /^b\d\/index/.test(name) ? '' : pick('', '', '', '.fr');
    files[`content/${folder}${name}${language}.md`] =
      `---\ntitle: "${title}"\ndate: ${pick(...DATES)}\n${matter}\n---\nMarkN${number}End\n`;
  }
  return files;
}

export function seededJekyllSite(seed: number): Record<string, string> {
  const { pick, some } = chooser(seed);
  const scope = () =>
    `{path: "${pick('', '_posts', '_posts/own', 'docs', 'docs/*', '_notes', 'news')}"${pick('', '', ', type: posts', ', type: pages')}}`;
  const defaults = Array.from(
    { length: 5 },
    () => `- {scope: ${scope()}, values: {published: ${pick('true', 'true', 'false')}}}`,
  );
  const style = pick(
    'date',
    'pretty',
    'ordinal',
    'weekdate',
    'none',
    '/:short_year/:i_month/:slug/',
    '/:slugified_categories/:title',
  );
  const files: Record<string, string> = {
    '_config.yml': [
      `url: https://blog.example\npermalink: ${style}\ndefaults:\n${defaults.join('\n')}`,
      some(0.2, 'future: true', 'unpublished: true', 'show_drafts: true', 'baseurl: /sub'),
      some(
        0.6,
        `timezone: ${pick('Asia/Tokyo', 'America/Lima')}`,
        `collections: {notes: {output: ${pick('true', 'true', 'false')}}}`,
      ),
      `exclude: [${some(0.3, '"*7.md",', 'docs/deep,', 'news/,', '"_posts/own/*",', '_notes/a1,')}]`.replaceAll(
        '\n',
        ' ',
      ),
      `include: [${some(0.4, '_pages,', '_x,')}]`.replaceAll('\n', ' '),
    ].join('\n'),
  };
  for (let number = 0; number < PAGES; number++) {
    const folder = pick(
      '',
      '_posts/',
      '_posts/',
      '_posts/own/',
      'news/_posts/',
      '_drafts/',
      'docs/',
      'docs/deep/',
      '_notes/',
      '_pages/',
    );
    const day = /_posts|_drafts/.test(folder)
      ? pick('2020-01-02-', '2021-1-3-', '2021-12-31-', '2999-01-01-', '')
      : '';
    const matter = some(
      0.2,
      `published: ${pick('true', 'false', 'no')}`,
      `date: ${pick(...DATES, '2020-05-06 23:00:00', '2020-05-06 23:00')}`,
      `categories: ${pick('Food tea', '[Long Reads]')}`,
      `slug: Own ${number}`,
      `permalink: /chosen/${number}${pick('/', '.html')}`,
    );
    const name = pick(`a${number}`, `Thé, ${number}`, `_x${number}`, `c${number}`);
    files[`${folder}${day}${name}.${pick('md', 'md', 'markdown', 'html')}`] = page(
      `N${number}`,
      folder === '_drafts/' && !matter.includes('date') ? `${matter}\ndate: 2020-01-02` : matter,
    );
  }
  return files;
}
