-- Moves a batch of new views into the indexes that hold their articles. Running it again repeats nothing.
--
-- KEYS: the new views, and the views index of every shelf.
-- ARGV: the most articles to take.
-- Returns how many it took.

expect_type('zset', unpack(KEYS))
local taken = redis.call('ZPOPMIN', KEYS[1], ARGV[1])
for at = 1, #taken, 2 do count_on_shelf(2, taken[at], tonumber(taken[at + 1])) end
return #taken / 2
