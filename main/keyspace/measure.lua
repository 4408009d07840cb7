-- Measures a batch of keys in one call, which spares Redis and Rubric three commands and replies for each.
-- KEYS: the keys.
-- ARGV[1]: "1" to measure memory, which some servers withhold.
-- Returns a JSON list with three items for each key: its type, its bytes, and 1 if it expires, else 0.

local call, with_memory = redis.call, ARGV[1] == '1'
local figures = {}
for index, key in ipairs(KEYS) do
  local last = index * 3
  figures[last - 2] = call('TYPE', key).ok
  figures[last - 1] = with_memory and call('MEMORY', 'USAGE', key) or 0
  figures[last] = call('PTTL', key) >= 0 and 1 or 0
end
return cjson.encode(figures)
