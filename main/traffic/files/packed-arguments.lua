-- Opens a script whose arguments come as one JSON list of strings. Thousands of separate arguments cost the client
-- and Redis more time than counting them does.

local ARGV = cjson.decode(ARGV[1])
