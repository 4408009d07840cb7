<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/"><channel>
<title>A blog</title>
<link>https://blog.example</link>
<wp:wxr_version>1.2</wp:wxr_version>
<wp:author><wp:author_login>desk</wp:author_login><wp:author_display_name>News desk</wp:author_display_name></wp:author>
<item>
<title><![CDATA[Moved in]]></title>
<link>https://blog.example/2020/post-1/</link>
<dc:creator>desk</dc:creator>
<content:encoded><![CDATA[Text 1]]></content:encoded>
<wp:post_id>1</wp:post_id>
<wp:post_date_gmt>2020-01-01 00:01:00</wp:post_date_gmt>
<wp:post_name>post-1</wp:post_name>
<wp:status>publish</wp:status>
<wp:post_type>post</wp:post_type>
<category domain="post_tag"><![CDATA[Boats]]></category><wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_author>Reader 1</wp:comment_author><wp:comment_date_gmt>2020-02-01 10:00:00</wp:comment_date_gmt><wp:comment_content>Imported remark 1</wp:comment_content><wp:comment_approved>1</wp:comment_approved></wp:comment><wp:comment><wp:comment_id>2</wp:comment_id><wp:comment_author>Reader 2</wp:comment_author><wp:comment_date_gmt>2020-02-02 10:00:00</wp:comment_date_gmt><wp:comment_content>Imported remark 2</wp:comment_content><wp:comment_approved>0</wp:comment_approved></wp:comment>
</item>
<item>
<title><![CDATA[Moved in and edited]]></title>
<link>https://blog.example/2020/post-2/</link>
<dc:creator>desk</dc:creator>
<content:encoded><![CDATA[Text 2]]></content:encoded>
<wp:post_id>2</wp:post_id>
<wp:post_date_gmt>2020-01-01 00:02:00</wp:post_date_gmt>
<wp:post_name>post-2</wp:post_name>
<wp:status>publish</wp:status>
<wp:post_type>post</wp:post_type>

</item>
<item>
<title><![CDATA[Moved draft]]></title>
<link>https://blog.example/2020/post-3/</link>
<dc:creator>desk</dc:creator>
<content:encoded><![CDATA[Text 3]]></content:encoded>
<wp:post_id>3</wp:post_id>
<wp:post_date_gmt>2020-01-01 00:03:00</wp:post_date_gmt>
<wp:post_name>post-3</wp:post_name>
<wp:status>draft</wp:status>
<wp:post_type>post</wp:post_type>

</item>
</channel></rss>
