-- Gives an e-mail address to a user, unless someone has claimed it since the caller looked.
--
-- KEYS[1]  the claims
-- ARGV     the folded address, the id that the caller saw or '', the new id or '' to release it
-- Returns  1 if the claim was changed, or else 0

if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return 0 end
if ARGV[3] == '' then
  redis.call('HDEL', KEYS[1], ARGV[1])
else
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
end
return 1
