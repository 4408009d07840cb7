-- Tells mirrors that a repair has changed an article.
-- KEYS: the feed of changes.
-- ARGV: the article's id.

announce_change(KEYS[1], ARGV[1])
