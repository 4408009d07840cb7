-- Sets one field of a user who still exists, and revokes their tokens with it.
--
-- KEYS     the user, and their tokens
-- ARGV     the field and its value
-- Returns  1 if there is such a user, or else 0

local before = redis.call('HMGET', KEYS[1], 'email', ARGV[1])
if not before[1] then return 0 end
if (before[2] or '0') ~= ARGV[2] then
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('UNLINK', KEYS[2])
end
return 1
