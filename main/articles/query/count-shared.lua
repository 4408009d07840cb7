-- Counts how many members in one stretch of a sorted set are also in all the others. Only reads.
--
-- KEYS: the sets, smallest first.
-- ARGV: the first and the last rank of the stretch, fewer than 8,000 apart.
-- Returns the count.

local members = redis.call('ZRANGE', KEYS[1], ARGV[1], ARGV[2])
for index = 2, #KEYS do
  if #members == 0 then break end
  local scores, shared = redis.call('ZMSCORE', KEYS[index], unpack(members)), {}
  for at, score in ipairs(scores) do
    if score then shared[#shared + 1] = members[at] end
  end
  members = shared
end
return #members
