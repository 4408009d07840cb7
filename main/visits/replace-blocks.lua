-- Replaces some blocks of a day by others, unless someone else has replaced one of them first.
--
-- KEYS[1]  the day's hash
-- ARGV[1]  how many blocks go; then their fields; then the fields and values to set
-- Returns  1, or 0 if nothing was changed

local last_old = 1 + ARGV[1]
for at = 2, last_old do
  if redis.call('HEXISTS', KEYS[1], ARGV[at]) == 0 then return 0 end
end

-- Setting comes first: a hash that is emptied loses its expiry.
for at = last_old + 1, #ARGV, 2 do
  redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 1])
end
for at = 2, last_old do
  redis.call('HDEL', KEYS[1], ARGV[at])
end
return 1
