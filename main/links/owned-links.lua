-- One page of a user's codes with their destinations, in one round trip.
--
-- It reads keys that it cannot declare, since only the set knows them. Servers that refuse that get batched reads.
--
-- KEYS[1]  the user's set of codes
-- ARGV     the SSCAN cursor, the page's size, the prefix of a link's key
-- Returns  the next cursor, the number of codes, the codes, and their destinations with '' for a link that is gone.
--          Each list is one text with NUL between its items, which costs far less than thousands of replies.

local cursor, codes = ARGV[1], nil
if cursor == '0' and redis.call('SCARD', KEYS[1]) <= tonumber(ARGV[2]) then
  codes = redis.call('SMEMBERS', KEYS[1])
else
  cursor, codes = unpack(redis.call('SSCAN', KEYS[1], cursor, 'COUNT', ARGV[2]))
end

local prefix, names, texts = ARGV[3], {}, {}
for at = 1, #codes do
  names[at] = prefix .. codes[at]
end
for first = 1, #names, 5000 do
  local destinations = redis.call('MGET', unpack(names, first, math.min(first + 4999, #names)))
  for at = 1, #destinations do
    if not destinations[at] then destinations[at] = '' end
  end
  texts[#texts + 1] = table.concat(destinations, '\0')
end
return { cursor, #codes, table.concat(codes, '\0'), texts[2] and table.concat(texts, '\0') or texts[1] or '' }
