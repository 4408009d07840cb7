-- Adds the fingerprints of some lines and their counts, both or neither. It comes after increments.lua.
--
-- KEYS     the hash of each day that has such lines; then the keys of the increments
-- ARGV     the number of days; for each the revision that it must have, or ''; then the increments
-- Returns  1, or 0 if someone else has added lines to one of the days and nothing was written

local days = tonumber(ARGV[1])
for index = 1, days do
  if (probe('values', 'HGET', KEYS[index], 'revision') or '') ~= ARGV[1 + index] then return 0 end
end

check_increments(days + 1, #KEYS - days, days + 2)
apply_increments(days + 1, #KEYS - days, days + 2)
return 1
