/** Blocks in the spellings of other programs. Each `_` stands for a word. */
export const ODD_BLOCKS = [
  "<P CLASS=lead dir='ltr'>_ &#8220;_&#8221; _\r\n_ &copy; _&nbsp;_<BR/>\n_</P>",
  "<p>_ <A HREF='/a?b=1&c=2' rel=me>_ _</A>, caf&eacute; R&D _ <b><i>_</i></b> _</p>",
  '<p>\n  _ _\n  <span class=a>_</span> _ &hellip;\n</p>',
  '<h2 id=top >_ &amp; _</h2>',
  "<table border=1>\r\n  <tr>\r\n    <th scope='col'>_</th>\r\n    <th>_ _</th>\r\n  </tr>\r\n  <tr class=odd>\r\n    <td> _ </td>\r\n    <td>_&#x21; _</td>\r\n  </tr>\r\n  <TR><TD>_</TD><TD>_</TD></TR>\r\n</table>",
  '<table><thead><tr><th>_<th>_<th>_<tbody><tr><td>_<td>_ _<td>_</table>',
  "<ul class='a'>\n\t<li>_ _\n\t\t<ol start=3>\n\t\t\t<LI>_</LI>\n\t\t\t<li>_ <em>_</em></li>\n\t\t</ol>\n\t</li>\n\t<li >_ _</li>\n</ul>",
  '<ol><li>_ _<li>_<li>_ &ndash; _</ol>',
  "<figure class='wide'>\n  <img alt='It&#39;s' src=a.png />\n  <figcaption>_ &mdash; <a href=/x>_</a> _</figcaption>\n</figure>",
  '<blockquote cite=/x><p>_ _</p><p>_ &quot;_&quot;</p></blockquote>',
  "<!-- wp:paragraph -->\n<p class='x'>_ _ &#8211; _</p>\n<!-- /wp:paragraph -->",
  '<pre><code class=language-js>_ &#60; _\r\n  _ > "_"</code></pre>',
];

/** The blocks as one body, in which every word is different. */
export function oddBody(blocks: string[]): string {
  let count = 0;
  return blocks.join('\n\n').replaceAll('_', () => `w${count++}w`);
}
