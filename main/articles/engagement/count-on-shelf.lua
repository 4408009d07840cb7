-- Shared by the scripts that count for an article. They take one index of every shelf as their last keys, from
-- `first` on, so a count follows an article that has just moved and never puts it into an index that it has left.

local function count_on_shelf(first, id, amount)
  for index = first, #KEYS do
    local score = redis.call('ZSCORE', KEYS[index], id)
    if score then
      if amount > 0 or tonumber(score) >= -amount then redis.call('ZINCRBY', KEYS[index], amount, id) end
      return
    end
  end
end
