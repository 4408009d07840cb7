-- Counts a like, unless this visitor has given it lately.
--
-- KEYS: the article's header, the mark of this visitor's like, and the likes index of every shelf.
-- ARGV: the article's id, the seconds for which the mark is kept.
-- Returns 1 if it was counted.

expect_type('zset', unpack(KEYS, 3))
if redis.call('EXISTS', KEYS[1]) == 0 or not redis.call('SET', KEYS[2], 1, 'NX', 'EX', ARGV[2]) then return 0 end
count_on_shelf(3, ARGV[1], 1)
return 1
