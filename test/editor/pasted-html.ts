/** Clipboard contents in the shapes that these programs produce. */

export const FROM_WEB_PAGE = `<meta charset="utf-8"><style>p { color: red }</style>
<h2 class="headline" style="font-weight: 700; color: blue">News</h2>
<p class="lead" onclick="go()" data-pm-slice="0 0 []">Call <span style="font-family: serif">__init__</span>, <a class="button" target="_blank" href="https://example.org/">here</a>
or <a href="javascript:go()">there</a>.</p><script>go()</script>`;

export const FROM_GOOGLE_DOCS = `<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1a2b">\
<p dir="ltr" style="line-height:1.38;"><span style="font-weight:700;white-space:pre-wrap;">Bold</span>\
<span style="font-weight:400;white-space:pre-wrap;"> x</span><span style="font-size:0.6em;vertical-align:super;">2</span>\
<a href="https://example.org/" style="text-decoration:none;"><span style="color:#1155cc;text-decoration:underline;">link</span></a></p><br>\
<ul><li dir="ltr" aria-level="1"><p dir="ltr" role="presentation"><span style="font-style:italic;">One</span></p></li>\
<ul><li dir="ltr" aria-level="2"><p dir="ltr" role="presentation"><span>Inner</span></p></li></ul></ul>\
</b><br class="Apple-interchange-newline">`;

const wordItem = (list: string, marker: string, text: string) =>
  `<p class=MsoListParagraph style='text-indent:-.25in;mso-list:${list} lfo1'><![if !supportLists]><span
style='mso-list:Ignore'>${marker}<span style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp; </span></span><![endif]>${text}<o:p></o:p></p>`;

export const FROM_WORD = `<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><style><!-- p.MsoNormal {margin:0in} --></style></head>
<body lang=EN-US><!--StartFragment-->
<p class=MsoNormal>Some <b>bold</b>
text<o:p></o:p></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
${wordItem('l0 level1', '1.', 'First')}
${wordItem('l0 level2', 'o', 'Inner')}
${wordItem('l0 level1', '2.', 'Second')}
${wordItem('l1 level1', '·', 'Other')}
<!--EndFragment--></body></html>`;

/** A PNG, in base 64. */
export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
