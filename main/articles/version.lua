-- Shared by the scripts that compare an article with what was read. The version is a digest of the stored text and
-- no counter, because other programs would not raise one. It is empty for an article without a header.

local function article_version(header, content)
  local parts = redis.call(
    'HMGET', header, 'title', 'date', 'url', 'content', 'kind', 'status', 'slug', 'author', 'excerpt', 'tags'
  )
  local found = false
  for index, value in ipairs(parts) do
    found = found or value ~= false
    parts[index] = value or ''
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
