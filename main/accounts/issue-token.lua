-- Records a token, unless the password was reset or the user disabled while it was being checked.
--
-- KEYS     the user, and their tokens
-- ARGV     the password hash that was checked, the token's digest, its expiry in epoch seconds, the most tokens
-- Returns  1 if it was recorded, or else 0

local user = redis.call('HMGET', KEYS[1], 'email', 'password', 'disabled')
if not user[1] or (user[2] or '') ~= ARGV[1] or user[3] == '1' then return 0 end

redis.call('ZREMRANGEBYRANK', KEYS[2], 0, -ARGV[4])
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[2])
redis.call('EXPIREAT', KEYS[2], ARGV[3])
return 1
