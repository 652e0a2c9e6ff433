-- A join as it is usually written: a number, a record of the place, and the line as a sorted set.
local number = redis.call("INCR", "number")
redis.call("HSET", "place:" .. ARGV[1], "number", number, "state", "waiting")
redis.call("ZADD", "line", number, ARGV[1])
return { number, redis.call("ZCARD", "line") }
