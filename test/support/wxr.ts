import { scratchFile } from './scratch';

export interface WxrItem {
  id: number;
  title?: string;
  body?: string;
  type?: string;
  status?: string;
  date?: string;
  slug?: string;
  tags?: string[];
  /** Further elements, as XML. */
  more?: string;
}

export function wxrItem(item: WxrItem): string {
  const {
    id,
    title = `Post ${id}`,
    body = `Text ${id}`,
    type = 'post',
    status = 'publish',
    tags = [],
    more = '',
  } = item;
  const {
    date = new Date(Date.UTC(2020, 0, 1, 0, id)).toISOString().slice(0, 19).replace('T', ' '),
    slug = `post-${id}`,
  } = item;
  return `<item>
<title><![CDATA[${title}]]></title>
<link>https://blog.example/2020/${slug}/</link>
<dc:creator>desk</dc:creator>
<content:encoded><![CDATA[${body}]]></content:encoded>
<wp:post_id>${id}</wp:post_id>
<wp:post_date_gmt>${date}</wp:post_date_gmt>
<wp:post_name>${slug}</wp:post_name>
<wp:status>${status}</wp:status>
<wp:post_type>${type}</wp:post_type>
${tags.map((tag) => `<category domain="post_tag"><![CDATA[${tag}]]></category>`).join('')}${more}
</item>
`;
}

/** `channel` is further elements before the items, as XML. */
export const wxr = (items: WxrItem[], channel = '') => `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/"><channel>
<title>A blog</title>
<link>https://blog.example</link>
<wp:wxr_version>1.2</wp:wxr_version>
<wp:author><wp:author_login>desk</wp:author_login><wp:author_display_name>News desk</wp:author_display_name></wp:author>
${channel}${items.map(wxrItem).join('')}</channel></rss>
`;

export const wxrFile = (items: WxrItem[], channel = '') => scratchFile('export.xml', wxr(items, channel));

export const postMeta = (key: string, value: string | number) =>
  `<wp:postmeta><wp:meta_key>${key}</wp:meta_key><wp:meta_value><![CDATA[${value}]]></wp:meta_value></wp:postmeta>`;

export const attachment = (id: number, address: string, more = ''): WxrItem => ({
  id,
  type: 'attachment',
  more: `<wp:attachment_url>${address}</wp:attachment_url>${more}`,
});
