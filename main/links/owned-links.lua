-- One page of a user's codes with their destinations, in one round trip.
--
-- It reads keys that it cannot declare, since only the set knows them. Servers that refuse that get batched reads.
--
-- KEYS[1]  the user's set of codes
-- ARGV     the SSCAN cursor, the page's size, the prefix of a link's key
-- Returns  JSON: the next cursor, the codes, and their destinations with false for a link that is gone

local cursor, codes = unpack(redis.call('SSCAN', KEYS[1], ARGV[1], 'COUNT', ARGV[2]))
local prefix, destinations = ARGV[3], {}
for first = 1, #codes, 1000 do
  local names = {}
  for at = first, math.min(first + 999, #codes) do
    names[at - first + 1] = prefix .. codes[at]
  end
  for at, destination in ipairs(redis.call('MGET', unpack(names))) do
    destinations[first + at - 1] = destination
  end
end
-- cjson writes an empty list as an object.
if #codes == 0 then return '["' .. cursor .. '",[],[]]' end
return cjson.encode({ cursor, codes, destinations })
