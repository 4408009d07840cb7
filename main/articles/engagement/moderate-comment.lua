-- Replaces or deletes a comment, together with its place in the queue and its article's count.
--
-- KEYS: the article's comments, the pending comments, the feed of changes, and the comments index of every shelf.
-- ARGV: the article's id, the comment's id, its member among the pending; its JSON as it was read; its new JSON,
--       or nothing to delete it; its date if it is to wait; the change to the count.
-- Returns 1, or 0 if the comment has changed since it was read.

local comments, pending, changes = unpack(KEYS, 1, 3)
local article, id, member, before, after, waiting_since, change = unpack(ARGV)
expect_type('zset', unpack(KEYS, 2))
if redis.call('HGET', comments, id) ~= before then return 0 end

if after == '' then redis.call('HDEL', comments, id) else redis.call('HSET', comments, id, after) end
if waiting_since == '' then redis.call('ZREM', pending, member) else redis.call('ZADD', pending, waiting_since, member) end
if change ~= '0' then
  count_on_shelf(4, article, tonumber(change))
  announce_change(changes, article)
end
return 1
