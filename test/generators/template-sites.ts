// Pages that use the generators' template code, each with a piece of the HTML that it must come to.

export const HUGO_TEXTS: [text: string, html: string][] = [
  ['{{< param mood >}} in {{< param shop.town >}}', '<p>calm in Bath</p>'],
  ['[There]({{< relref "/posts/other.md#top" >}})', '<a href="/posts/other/#top">There</a>'],
  ['{{< highlight go "linenos=false" >}}\nif a < b {}\n{{< /highlight >}}', 'language-go">if a &lt; b {}'],
  ['```\n{{</* note "a" */>}}\n```', '<code>{{&lt; note &quot;a&quot; &gt;}}'],
  [
    '{{< figure src="//a.example/b.png" link="/c" caption="A *calm* sea" >}}\n*After*',
    '<a href="/c"><img src="//a.example/b.png" alt=""></a><figcaption>A <em>calm</em> sea</figcaption></figure>\n<p><em>After',
  ],
  [
    '{{< details summary="More" >}}\nIt is **strong**.\n{{< /details >}}',
    '<summary>More</summary>\n<p>It is <strong>',
  ],
  [
    '{{< frame title="Mind" >}}\nThe {{< frame >}}hot{{< /frame >}} pot\n{{< /frame >}}',
    '<p>Mind</p>\n<p>The hot pot</p>',
  ],
  [
    '{{< photo file="//a.example/b.jpg" caption="Boats" />}}',
    '<img src="//a.example/b.jpg" alt=""><figcaption>Boats',
  ],
  ['Before {{< todo >}}Ask the lawyer{{< /todo >}}after', '<p>Before after</p>'],
  ['{{ .Title }} and {% this %} are text', '<p>{{ .Title }} and {% this %} are text</p>'],
];

export const hugoSiteWith = (text: string) => ({
  'hugo.toml': 'baseURL = "https://blog.example/"\n[params.shop]\ntown = "Bath"',
  'layouts/shortcodes/frame.html': '<div>{{ .Get "title" }} {{ .Inner }}</div>',
  'layouts/shortcodes/photo.html': '<img src="{{ .Get "file" }}">{{ .Get "caption" }}{{ .Inner }}',
  'layouts/shortcodes/todo.html': '{{ if .Inner }}{{ end }}',
  'layouts/shortcodes/local.html': '{{ if hugo.IsServer }}{{ .Inner }}{{ end }}',
  'content/posts/other.md': '---\ntitle: Other\n---\n',
  'content/posts/a.md': `---\ntitle: Tea\ndate: 2020-01-02\nmood: calm\n---\n${text}\n`,
});

export const JEKYLL_TEXTS: [text: string, html: string][] = [
  [
    '{{ page.title | upcase }} at {{ site.shopName }}, {{ page.date | date: "%-d %B %Y" }}',
    '<p>TEA at Leaf, 2 January 2020</p>',
  ],
  ['{% for cup in page.cups %}{{ cup.size | plus: 1 }} {% endfor %}cups', '<p>2 3 cups</p>'],
  ['A{% if page.ready %} secret{% endif %}{% comment %} note{% endcomment %} word', '<p>A word</p>'],
  ['A{% if jekyll.environment == "development" %} secret{% endif %} word', '<p>A word</p>'],
  ['A {::comment}note{:/comment}word `{::comment}`', '<p>A word <code>{::comment}</code></p>'],
  [
    '[One]({{ site.url }}{{ "/about" | relative_url }}) [two]({% post_url 2019-05-06-other %})',
    'href="/blog/about">One</a> <a href="/blog/2019/05/06/other.html">',
  ],
  [
    '{% highlight liquid %}\n{% raw %}{{ a }} <b>{% endraw %}\n{% endhighlight %}',
    'language-liquid">{{ a }} &lt;b&gt;',
  ],
  [
    '{% include photo.html src="//a.example/b.png" caption=page.title %}',
    '<img src="//a.example/b.png" alt=""><figcaption>Tea',
  ],
  [
    '{% capture text %}Mind the pot{% endcapture %}{% include note.html content=text %}',
    '<p>Mind the pot</p>',
  ],
  [
    '![](//a.example/b.png){: width="200" onload="x"} [Go](/a){:target="_blank"}',
    'alt="" width="200"> <a href="/a" target="_blank">Go</a></p>',
  ],
  [
    '> Said\n{: .aside #one}\n\n{:.lead}\nFirst',
    '<blockquote class="aside" id="one">\n<p>Said</p>\n</blockquote>\n<p class="lead">First',
  ],
  [
    'Top\n\n* Contents\n{:toc}\n\n## One\n\n### *Two*\n\n## Not\n{:.no_toc}\n\n## Three',
    '<ul>\n<li><a href="#one">One</a><ul>\n<li><a href="#two">Two</a></li></ul></li>\n<li><a href="#three">Three</a></li></ul>',
  ],
];

export const jekyllSiteWith = (text: string) => ({
  '_config.yml': 'url: https://blog.example\nbaseurl: /blog\nshopName: Leaf',
  '_includes/photo.html': '<img src="{{ include.src }}">{{ include.caption }}',
  '_includes/note.html': '<div>{{ include.content }}</div>',
  '_posts/2019-05-06-other.md': '---\n---\n',
  '_posts/2020-01-02-a.md': `---\ntitle: Tea\nready: false\npermalink: /posts/a/\ncups: [{size: 1}, {size: 2}]\n---\n${text}\n`,
});
