-- Shared by the scripts that compare an article with what was read. The version is a digest of the stored text and
-- no counter, because other programs would not raise one. It is empty for an article without a header.
-- version.ts declares VERSIONED, the names of the fields. The first ALWAYS_VERSIONED count even where they are missing.

local function article_version(header, content)
  local parts = {}
  local found = false
  for index, value in ipairs(redis.call('HMGET', header, unpack(VERSIONED))) do
    if index <= ALWAYS_VERSIONED then
      found = found or value ~= false
      parts[index] = value or ''
    elseif value then
      parts[#parts + 1] = VERSIONED[index] .. '=' .. value
    end
  end
  if not found then return '' end
  parts[#parts + 1] = redis.sha1hex(redis.call('GET', content) or '')
  return redis.sha1hex(table.concat(parts, '\0'))
end

-- Puts the article last in the feed of changes.
local function announce_change(changes, id)
  local last = redis.call('ZREVRANGE', changes, 0, 0, 'WITHSCORES')[2] or 0
  redis.call('ZADD', changes, last + 1, id)
end
