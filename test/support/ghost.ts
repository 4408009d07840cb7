import { scratchFile } from './scratch';

type Row = Record<string, unknown>;

export const ghostPost = (number: number, more: Row = {}): Row => ({
  id: `p${number}`,
  uuid: `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`,
  title: `Post ${number}`,
  slug: `post-${number}`,
  html: `<p>Text ${number}</p>`,
  type: 'post',
  status: 'published',
  visibility: 'public',
  published_at: new Date(Date.UTC(2020, 0, 1, 0, number)).toISOString(),
  ...more,
});

export const ghostExport = (data: Record<string, Row[]>) => ({ db: [{ meta: { version: '6.0.0' }, data }] });

export const ghostFile = (data: Record<string, Row[]>) =>
  scratchFile('ghost.json', JSON.stringify(ghostExport(data)));
