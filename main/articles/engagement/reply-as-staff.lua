-- Adds a reply from the staff, which needs no approval, and counts it.
--
-- KEYS: the article's comments, the feed of changes, and the comments index of every shelf.
-- ARGV: the article's id, the id of the comment that is answered, the reply's id and its JSON.
-- Returns 1, also if the reply is there already, or 0 if the comment has been deleted.

local comments, changes = unpack(KEYS, 1, 2)
local article, parent, id, json = unpack(ARGV)
expect_type('zset', unpack(KEYS, 2))
if redis.call('HEXISTS', comments, parent) == 0 then return 0 end

if redis.call('HSETNX', comments, id, json) == 1 then
  count_on_shelf(3, article, 1)
  announce_change(changes, article)
end
return 1
