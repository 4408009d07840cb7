-- One digest of all that a list shows of some articles, without sending any of it. Only reads.
--
-- KEYS: a header and its content key, for each article.
-- ARGV: the last byte of a body that its excerpt can come from, then the names of the header's fields.
-- Returns the digest. A key of the wrong type counts as its error.

local parts = {}
for index = 1, #KEYS, 2 do
  parts[index] = redis.pcall('HMGET', KEYS[index], unpack(ARGV, 2))
  parts[index + 1] = redis.pcall('GETRANGE', KEYS[index + 1], 0, ARGV[1])
end
return redis.sha1hex(cmsgpack.pack(parts))
