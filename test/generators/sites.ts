// Sites whose every page holds one mark. A mark that starts with "Shown" is on a page that the generator builds.
// `npm test` holds the import to the marks, and `npm run test:generators` holds the marks to the real programs.

export const page = (mark: string, matter = '') =>
  `---\ntitle: Page ${mark.length}\n${matter}\n---\nMark${mark}End\n`;

export const marksIn = (text: string) => [...text.matchAll(/Mark(\w+)End/g)].map(([, mark = '']) => mark);

const BASE = 'baseURL = "https://blog.example/"\n';

export const HUGO_SITES: Record<string, Record<string, string>> = {
  bundles: {
    'hugo.toml': BASE,
    'content/posts/plan/index.md': page('Draft', 'draft: true'),
    'content/posts/plan/notes.md': page('BesideDraft'),
    'content/posts/trip/index.md': page('ShownBundle'),
    'content/posts/trip/costs.md': page('Resource'),
    'content/posts/trip/day/index.md': page('InnerBundle'),
    'content/posts/parts/index.md': page('Headless', 'headless: true'),
    'content/posts/bare.md': 'MarkShownBareEnd',
    'content/posts/json.md': '{"title": "A", "draft": true}\nMarkJsonDraftEnd',
    'content/posts/#saved.md': page('EditorCopy'),
    'content/posts/_under.md': page('ShownUnderscore'),
    'archetypes/default.md': page('Archetype'),
  },
  'ignored files and a configuration folder': {
    'hugo.toml': `${BASE}buildDrafts = true`,
    'config/_default/hugo.toml': `ignoreFiles = ['\\.private\\.md$', '(?i)/OWN/', 'attic$']\ncontentDir = "text"`,
    'config/production/hugo.yaml': 'buildDrafts: false',
    'config/development/hugo.yaml': 'buildFuture: true',
    'config/_default/permalinks.toml': 'posts = "/:year/:monthname/:title/"',
    'content/posts/a.md': page('OtherFolder'),
    'text/posts/a.md': page('ShownA', 'date: 2020-03-04'),
    'text/posts/b.private.md': page('Ignored'),
    'text/own/c.md': page('IgnoredFolder'),
    'text/attic/c.md': page('Attic'),
    'text/posts/d.md': page('Draft', 'draft: true'),
    'text/posts/e.md': page('Future', 'date: 2999-01-01'),
  },
  mounts: {
    'hugo.toml': `${BASE}[[module.mounts]]\nsource = "notes"\ntarget = "content/posts"\nexcludeFiles = ["own/**", "**.tmp.md"]\n[[module.mounts]]\nsource = "docs"\ntarget = "content/docs"\nincludeFiles = "open*"`,
    'content/a.md': page('Unmounted'),
    'notes/a.md': page('ShownNote'),
    'notes/own/b.md': page('Excluded'),
    'notes/deep/c.tmp.md': page('ExcludedDeep'),
    'docs/open-day.md': page('ShownIncluded'),
    'docs/closed.md': page('NotIncluded'),
  },
  languages: {
    'hugo.toml': `${BASE}disableLanguages = ["de"]\n[languages.en]\nweight = 1\n[languages.ca]\nweight = 2\n[languages.de]\nweight = 3\n[languages.fr]\nweight = 4\ncontentDir = "french"\n[languages.fr.permalinks]\nposts = "/billets/:slug/"`,
    'content/posts/tea/index.md': page('ShownEnglish'),
    'content/posts/tea/index.ca.md': page('ShownCatalan'),
    'content/posts/tea/index.de.md': page('Disabled'),
    'french/posts/tea.md': page('ShownFrench', 'slug: le-the'),
  },
  cascades: {
    'hugo.toml': `${BASE}[[cascade]]\ndraft = true\n[cascade._target]\npath = "/team/**"`,
    'content/team/a.md': page('Targeted'),
    'content/team/b.md': page('ShownOwnWord', 'draft: false'),
    'content/blog/_index.md':
      '---\ncascade:\n- {draft: true, _target: {kind: page}}\n- {draft: false}\n---\n',
    'content/blog/a.md': page('FirstEntry'),
    'content/blog/open/_index.md': '---\ncascade: {draft: false}\n---\n',
    'content/blog/open/a.md': page('ShownNearest'),
    'content/local/_index.md': '---\ncascade: {draft: true, _target: {environment: development}}\n---\n',
    'content/local/a.md': page('ShownInProduction'),
    'content/data/_index.md': '---\ncascade: {build: {render: never}}\n---\n',
    'content/data/a.md': page('Unrendered'),
  },
  dates: {
    'hugo.toml': `${BASE}[frontmatter]\ndate = [":filename", ":default"]\npublishDate = ["goes", ":default"]\nexpiryDate = ["until", ":default"]\n[permalinks]\nposts = "/:year/:month/:slug/"`,
    'content/posts/2020-02-03-named.md': page('ShownNamed'),
    'content/posts/a.md': page('NotYet', 'date: 2020-01-01\ngoes: 2999-01-01'),
    'content/posts/b.md': page('Over', 'until: 2020-01-01'),
    'content/posts/c.md': page('Expired', 'expiryDate: 2020-01-01'),
    'content/posts/d.md': page('ShownLasting', 'date: 2020-01-01\nexpiryDate: 2999-01-01'),
    'content/posts/e.md': page('NoHtml', 'outputs: [json]'),
  },
  'a build of everything': {
    'hugo.toml': `${BASE}buildDrafts = true\nbuildFuture = true\nbuildExpired = true`,
    'content/posts/a.md': page('ShownDraft', 'draft: true'),
    'content/posts/b.md': page('ShownFuture', 'date: 2999-01-01'),
    'content/posts/c.md': page('ShownExpired', 'expiryDate: 2020-01-01'),
  },
};

export const JEKYLL_SITES: Record<string, Record<string, string>> = {
  'exclude and include': {
    '_config.yml':
      'exclude: ["*.private.md", notes, "docs/*/inner.md", _posts/own]\ninclude: [_open, notes/open.md]',
    'a.md': page('ShownPage'),
    'a.private.md': page('Glob'),
    'deep/b.private.md': page('DeepGlob'),
    '_posts/2020-01-02-c.private.md': page('PostGlob'),
    '_posts/own/2020-01-02-d.md': page('OwnPost'),
    'notes/a.md': page('Notes'),
    'notes/open.md': page('ShownIncludedFile'),
    'notes-2.md': page('Prefix'),
    'docs/a/b/inner.md': page('Inner'),
    '_open/a.md': page('ShownIncludedFolder'),
    '_pages/a.md': page('NotIncluded'),
    '_note.md': page('Underscore'),
    'late.md': `\n${page('LateMatter')}`,
  },
  defaults: {
    '_config.yml': `defaults:
- {scope: {path: _posts/own}, values: {published: false}}
- {scope: {path: "_posts/*/*plan.md"}, values: {published: false}}
- {scope: {path: ""}, values: {published: true}}
- {scope: {path: _posts/old, type: posts}, values: {published: false}}
- {scope: {path: _posts/old}, values: {published: true}}
- {scope: {path: team}, values: {published: false}}`,
    '_posts/own/2020-01-02-a.md': page('Narrow'),
    '_posts/own/2020-01-02-b.md': page('ShownOwnWord', 'published: true'),
    '_posts/2020-01-02-c.md': page('ShownGeneral'),
    '_posts/a/2020-01-02-plan.md': page('Globbed'),
    '_posts/a/2020-01-02-news.md': page('ShownBesideGlob'),
    '_posts/older/2020-01-02-d.md': page('Typed'),
    'team/a.md': page('ShownPage'),
  },
  posts: {
    '_config.yml': 'timezone: Asia/Tokyo\nbaseurl: /blog',
    '_posts/2020-01-02-a.md': page('ShownLate', 'date: 2020-01-02 20:00:00 +0000'),
    '_posts/2020-01-03-utc.md': page('ShownNoOffset', 'date: 2020-01-03 20:00:00'),
    '_posts/2020-01-02-bare.md': 'MarkShownBareEnd',
    '_posts/undated.md': page('Undated', 'date: 2020-01-02'),
    '_posts/2020-01-02_b.md': page('NoDash'),
    '_posts/2999-01-02-c.md': page('Future'),
    '_posts/2020-01-02-d.md': page('Blank', 'published:'),
    '_posts/_old/2020-01-02-e.md': page('Underscore'),
    '_drafts/f.md': page('Draft'),
    'news/_posts/2020-01-02-Tea & Cake.md': page('ShownNested', 'categories: Food drink'),
    'soon.md': page('ShownFuturePage', 'date: 2999-01-01'),
  },
  collections: {
    '_config.yml':
      'source: site\ncollections_dir: all\ncollections:\n  recipes: {output: true}\n  staff: {output: false}',
    'outside.md': page('OutsideSource'),
    'site/all/_recipes/soup/leek.md': page('ShownRecipe'),
    'site/all/_recipes/stew.md': page('Unpublished', 'published: false'),
    'site/all/_staff/a.md': page('NoOutput'),
    'site/all/_other/a.md': page('Undeclared'),
    'site/all/_posts/2020-01-02-a.md': page('ShownPost'),
    'site/_posts/2020-01-02-b.md': page('OutsideCollections'),
  },
};
