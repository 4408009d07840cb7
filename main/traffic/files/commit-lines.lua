-- Counts some lines of a log and moves its record past them, both or neither. It comes after increments.lua.
--
-- KEYS[1]  the log's record; then the keys of the increments
-- ARGV[1]  the header that the record must have now, empty for a new log
-- ARGV[2]  its new header
-- ARGV[3]  the witnesses to append
-- ARGV[4]  seconds to keep the record; then the increments
-- Returns  1, or 0 if the record has moved and nothing was written

if redis.call('GETRANGE', KEYS[1], 0, #ARGV[2] - 1) ~= ARGV[1] then return 0 end
check_increments(2, #KEYS - 1, 5)

redis.call('SETRANGE', KEYS[1], 0, ARGV[2])
redis.call('APPEND', KEYS[1], ARGV[3])
redis.call('EXPIRE', KEYS[1], ARGV[4])
apply_increments(2, #KEYS - 1, 5)
return 1
