-- The versions of some articles, without sending their text. Only reads.
--
-- KEYS: a header and its content key, for each article.
-- Returns one version for each; an empty one where there is no header, or a key has the wrong type.

local versions = {}
for index = 1, #KEYS, 2 do
  local readable, version = pcall(article_version, KEYS[index], KEYS[index + 1])
  versions[#versions + 1] = readable and version or ''
end
return versions
