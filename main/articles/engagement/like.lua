-- Counts a like, unless this visitor has given it before.
--
-- KEYS: the article's header, its likers, and the likes index of every shelf.
-- ARGV: the article's id, the visitor's digest.
-- Returns 1 if it was counted.

expect_type('set', KEYS[2])
expect_type('zset', unpack(KEYS, 3))
if redis.call('EXISTS', KEYS[1]) == 0 or redis.call('SADD', KEYS[2], ARGV[2]) == 0 then return 0 end
count_on_shelf(3, ARGV[1], 1)
return 1
