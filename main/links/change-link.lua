-- Changes a link, provided that it still exists and its details are as the caller read them.
--
-- KEYS     the link's destination and details
-- ARGV     the details as read or '', the new details, and optionally the new destination
-- Returns  1 if it was changed, or else 0

if not redis.call('GET', KEYS[1]) or (redis.call('GET', KEYS[2]) or '') ~= ARGV[1] then return 0 end

redis.call('SET', KEYS[2], ARGV[2])
if ARGV[3] then redis.call('SET', KEYS[1], ARGV[3], 'KEEPTTL') end
return 1
