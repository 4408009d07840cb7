-- Shared by scripts that count, after expect-types.lua. It applies what increments.ts encodes.
--
-- Each key comes with the arguments: kind, seconds until it expires or 0, cap on members or 0, the number of
-- values, and the values.

-- The script's arguments come as one JSON list of strings. Thousands of separate ones cost the client and Redis more
-- time than the counting does.
local ARGV = cjson.decode(ARGV[1])

local INCREMENT_TYPES = { counter = 'string', flags = 'string', distinct = 'string', fields = 'hash', members = 'zset' }

-- The position of the first argument after those of `count` keys that start at `at`.
local function skip_increments(count, at)
  for _ = 1, count do
    at = at + 4 + ARGV[at + 3]
  end
  return at
end

-- Reads a key with a command that only its proper type takes, which costs less than asking for the type as well.
local function probe(kind, command, key, ...)
  local reply = redis.pcall(command, key, ...)
  if type(reply) ~= 'table' then return reply end
  expect_type(INCREMENT_TYPES[kind], key)
  error(reply.err, 0)
end

-- Fails on a key that cannot take its increments. Returns whether every required key exists.
local function check_increments(first_key, count, at)
  for index = first_key, first_key + count - 1 do
    local key, kind = KEYS[index], ARGV[at]
    if kind == 'required' then
      if redis.call('EXISTS', key) == 0 then return false end
    elseif kind == 'fields' then
      probe(kind, 'HLEN', key)
    elseif kind == 'members' then
      probe(kind, 'ZCARD', key)
    elseif kind == 'counter' then
      if not string.find(probe(kind, 'GET', key) or '0', '^%-?%d+$') then
        error('WRONGTYPE ' .. key .. ' is not a whole number', 0)
      end
    else
      local magic = probe(kind, 'GETRANGE', key, '0', '3')
      if kind == 'distinct' and magic ~= '' and magic ~= 'HYLL' then
        error('WRONGTYPE ' .. key .. ' is not a HyperLogLog', 0)
      end
    end
    at = at + 4 + ARGV[at + 3]
  end
  return true
end

local function add_to_members(key, cap, first, last)
  local room = cap > 0 and cap - redis.call('ZCARD', key) or math.huge
  local all_fit = room >= (last - first + 1) / 2
  for at = first, last, 2 do
    local member = ARGV[at]
    if not all_fit and not redis.call('ZSCORE', key, member) then
      if room > 0 then room = room - 1 else member = '(other)' end
    end
    redis.call('ZINCRBY', key, ARGV[at + 1], member)
  end
end

-- Call check_increments first.
local function apply_increments(first_key, count, at)
  for index = first_key, first_key + count - 1 do
    local key, kind, first, last = KEYS[index], ARGV[at], at + 4, at + 3 + ARGV[at + 3]
    if kind == 'counter' then
      redis.call('INCRBY', key, ARGV[first + 1])
    elseif kind == 'fields' then
      for field = first, last, 2 do
        redis.call('HINCRBY', key, ARGV[field], ARGV[field + 1])
      end
    elseif kind == 'flags' then
      for offset = first, last, 2 do
        redis.call('SETRANGE', key, ARGV[offset], '1')
      end
    elseif kind == 'members' then
      add_to_members(key, tonumber(ARGV[at + 2]), first, last)
    elseif kind == 'distinct' then
      for from = first, last, 4000 do
        redis.call('PFADD', key, unpack(ARGV, from, math.min(from + 3999, last)))
      end
    end
    if ARGV[at + 1] ~= '0' then redis.call('EXPIRE', key, ARGV[at + 1]) end
    at = last + 1
  end
end
