-- The start of the one script. Its arguments are the namespace, the name of an operation, and that
-- operation's own. Ids, keys and hashes of people and sales are in hexadecimal.
--
-- A full Redis refuses a script's first write if that needs room, and lets any later one through.
-- So each operation is done whole or not at all.
--
--   meta           hash: format, and the era and count of the changes
--   values         hash, by name
--   heartbeat      hash: at, downtime, touches
--   lease:NAME     the node that has it, with a TTL

local call, prefix, taken = redis.call, ARGV[1] .. ":", 2
local operations = {}

-- The next arguments.
local function take(count)
  taken = taken + count
  return unpack(ARGV, taken - count + 1, taken)
end

-- Gives what `work` makes of each of the remaining arguments, and of any more that it takes.
local function each(work)
  local results = {}
  while taken < #ARGV do
    results[#results + 1] = work(take(1)) or false
  end
  return results
end

local function now()
  local time = call("TIME")
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Lua would write a large number with an exponent.
local function whole(number)
  return string.format("%.0f", number)
end

function operations.format()
  local format, writes = take(2)
  if writes == "1" and call("HEXISTS", prefix .. "meta", "format") == 0 then
    call("HSET", prefix .. "meta", "format", format)
  end
  return call("HGET", prefix .. "meta", "format")
end

function operations.values()
  return call("HGETALL", prefix .. "values")
end

function operations.put_value()
  local name, value, replace = take(3)
  call(replace == "1" and "HSET" or "HSETNX", prefix .. "values", name, value)
  return call("HGET", prefix .. "values", name)
end

function operations.touch()
  call("HINCRBY", prefix .. "heartbeat", "touches", 1)
end

function operations.beat()
  local tolerance, time = tonumber((take(1))), now()
  local last = call("HMGET", prefix .. "heartbeat", "at", "downtime")
  local at, downtime = tonumber(last[1]) or time, tonumber(last[2]) or 0
  if time - at > tolerance then
    downtime = downtime + time - at
  end
  call("HSET", prefix .. "heartbeat", "at", whole(math.max(at, time)), "downtime", whole(downtime))
  return { time, downtime }
end

function operations.lease()
  local name, node, ms = take(3)
  local key = prefix .. "lease:" .. name
  if (call("GET", key) or node) ~= node then
    return 0
  elseif ms == "0" then
    call("DEL", key)
  else
    call("SET", key, node, "PX", ms)
  end
  return 1
end
