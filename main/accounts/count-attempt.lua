-- Counts a sign-in attempt, or takes one back, within a window that starts with the first.
--
-- KEYS[1]  the attempts
-- ARGV     1 or -1, the window in seconds
-- Returns  the attempts in this window

local attempts = redis.call('INCRBY', KEYS[1], ARGV[1])
if attempts <= 0 then
  redis.call('DEL', KEYS[1])
elseif redis.call('TTL', KEYS[1]) < 0 then
  redis.call('EXPIRE', KEYS[1], ARGV[2])
end
return attempts
