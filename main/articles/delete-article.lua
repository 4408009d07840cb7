-- Deletes an article for good, with everything that belongs to it.
--
-- KEYS: header, content, paths, changes, pending comments, comments; ARGV[3] further keys of its own;
--       then the sorted sets that may list it.
-- ARGV: id, the version that was read, the count above, its addresses as JSON, and its pending comments.
-- Returns 1, or 0 if the article has changed since it was read.

local header, content, paths, changes, pending, comments = unpack(KEYS, 1, 6)
local id, last_own = ARGV[1], 6 + ARGV[3]

expect_type('hash', header, paths, comments)
expect_type('zset', changes, pending, unpack(KEYS, last_own + 1))
if article_version(header, content) ~= ARGV[2] then return 0 end

for index = 5, #ARGV do redis.call('ZREM', pending, ARGV[index]) end
redis.call('UNLINK', header, content, unpack(KEYS, 6, last_own))
for index = last_own + 1, #KEYS do redis.call('ZREM', KEYS[index], id) end
for _, path in ipairs(cjson.decode(ARGV[4])) do
  if redis.call('HGET', paths, path) == id then redis.call('HDEL', paths, path) end
end
announce_change(changes, id)
return 1
