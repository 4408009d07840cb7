-- Makes some writes, but only if some reads still give the replies on which the writes were decided.
-- KEYS: every key that a step names.
-- ARGV: the number of guards, then the steps, guards first. A step is a command, the index of its key in KEYS, the
--   number of its further arguments, and those. A guard ends in its expected reply: "=" and the text, or "" for nil.
-- Returns 1 if it wrote, 0 if a guard failed.

local guards, at = tonumber(ARGV[1]), 2

local function run_step()
  local command, key, count = ARGV[at], KEYS[tonumber(ARGV[at + 1])], tonumber(ARGV[at + 2])
  at = at + 3 + count
  return redis.call(command, key, unpack(ARGV, at - count, at - 1))
end

for _ = 1, guards do
  local reply = run_step()
  if type(reply) == 'table' then
    reply = reply.ok
  end
  if (reply and '=' .. reply or '') ~= ARGV[at] then
    return 0
  end
  at = at + 1
end

while at <= #ARGV do
  run_step()
end
return 1
