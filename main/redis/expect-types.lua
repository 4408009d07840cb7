-- Shared by scripts that write. Redis keeps the earlier writes of a script that fails, so a script calls
-- expect_type on each key before its first write.

local function expect_type(expected, ...)
  for _, key in ipairs({ ... }) do
    local found = redis.call('TYPE', key).ok
    if found ~= 'none' and found ~= expected then
      error('WRONGTYPE ' .. key .. ' is a ' .. found .. ', not a ' .. expected, 0)
    end
  end
end
