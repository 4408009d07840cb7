-- Puts a reader's comment in the queue for approval.
--
-- KEYS: the article's header, its comments, the pending comments, the visitor's attempts, the mark of this comment.
-- ARGV: the comment's id, its JSON, its date, its member among the pending; the most attempts, their window in
--       seconds, and the most comments that may wait.
-- Returns 'saved', also for one that was sent just before; 'gone', 'closed', 'too-fast' or 'full'.

local header, comments, pending, attempts, sent = unpack(KEYS)
expect_type('hash', comments)
expect_type('zset', pending)

if redis.call('EXISTS', header) == 0 then return 'gone' end
if redis.call('EXISTS', sent) == 1 then return 'saved' end
if redis.call('HGET', header, 'commentsClosed') == 'true' then return 'closed' end
if tonumber(redis.call('GET', attempts) or 0) >= tonumber(ARGV[5]) then return 'too-fast' end
if redis.call('ZCARD', pending) >= tonumber(ARGV[7]) then return 'full' end

if redis.call('INCR', attempts) == 1 then redis.call('EXPIRE', attempts, ARGV[6]) end
redis.call('SET', sent, 1, 'EX', ARGV[6])
redis.call('HSET', comments, ARGV[1], ARGV[2])
redis.call('ZADD', pending, ARGV[3], ARGV[4])
return 'saved'
