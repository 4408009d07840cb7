-- One page of a user's links, whole, in one round trip.
--
-- It reads keys that it cannot declare, since only the set knows them. Servers that refuse that get batched reads.
--
-- KEYS[1]  the user's set of codes
-- ARGV     the SSCAN cursor, the page's size, the prefix of a link's keys, the endings of its details and its clicks
-- Returns  the next cursor, the number of codes, and four lists: codes, destinations, details and clicks, with '' for
--          what is missing. Each is one text with NUL between its items, which costs far less than thousands of replies.

local cursor, codes = unpack(redis.call('SSCAN', KEYS[1], ARGV[1], 'COUNT', ARGV[2]))
local prefix = ARGV[3]

local function read_all(ending)
  local names = {}
  for at = 1, #codes do names[at] = prefix .. codes[at] .. ending end
  local values = #names > 0 and redis.call('MGET', unpack(names)) or {}
  for at = 1, #values do values[at] = values[at] or '' end
  return table.concat(values, '\0')
end

return { cursor, #codes, table.concat(codes, '\0'), read_all(''), read_all(ARGV[4]), read_all(ARGV[5]) }
