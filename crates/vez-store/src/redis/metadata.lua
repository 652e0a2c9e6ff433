-- The first part of the script. Its arguments are the namespace, an operation's name, and that
-- operation's arguments. Ids, keys and hashes of people and sales are in hexadecimal.
--
-- A full Redis refuses a script's first write if it needs memory, but allows all later writes.
-- So each operation is done completely or not at all.
--
--   meta           hash: format, and the era and count of the changes
--   values         hash, by name
--   last_beat      hash: at, downtime, touches. In format 3 its name is heartbeat
--   live:N         exists while a node that reads up to format N is live
--   lease:NAME     the node that holds the lease, with a TTL

local call, prefix, taken = redis.call, ARGV[1] .. ":", 2
local operations, migrations = {}, {}

-- Returns the next `count` arguments.
local function take(count)
  taken = taken + count
  return unpack(ARGV, taken - count + 1, taken)
end

-- Calls `work` on each remaining argument and returns the results. `work` may take more arguments.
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

-- Formats an integer. By default, Lua writes a large number with an exponent.
local function whole(number)
  return string.format("%.0f", number)
end

local function stored_format()
  return tonumber(call("HGET", prefix .. "meta", "format"))
end

local function migrate(target)
  for format = stored_format() + 1, tonumber(target) do
    -- This write needs memory, so a full Redis refuses the whole migration.
    call("HSET", prefix .. "meta", "format", format - 1)
    migrations[format]()
    call("HSET", prefix .. "meta", "format", format)
  end
end

-- Returns the format. A new or emptied store gets the newest, unless a format 3 node is using it.
local function set_up(newest)
  if not stored_format() then
    call("HSET", prefix .. "meta", "format", 3)
    if call("TYPE", prefix .. "heartbeat").ok ~= "hash" then
      migrate(newest)
    end
  end
  return stored_format()
end

local function heartbeat_key(format)
  return prefix .. (format == 3 and "heartbeat" or "last_beat")
end

function operations.format()
  local newest, writes = take(2)
  return writes == "1" and set_up(newest) or stored_format()
end

function operations.migrate()
  migrate(take(1))
end

function operations.value_names()
  local start, names = take(1), {}
  for _, name in ipairs(call("HKEYS", prefix .. "values")) do
    if name:sub(1, #start) == start then
      names[#names + 1] = name
    end
  end
  return names
end

function operations.values()
  return call("HMGET", prefix .. "values", take(#ARGV - taken))
end

function operations.swap_value()
  local name, old, new = take(3)
  local value = call("HGET", prefix .. "values", name)
  if value ~= old and value ~= new then
    return 0
  end
  call("HSET", prefix .. "values", name, new)
  return 1
end

function operations.remove_values()
  call("HDEL", prefix .. "values", take(#ARGV - taken))
end

function operations.put_value()
  local name, value, replace = take(3)
  call(replace == "1" and "HSET" or "HSETNX", prefix .. "values", name, value)
  return call("HGET", prefix .. "values", name)
end

function operations.touch()
  call("HINCRBY", heartbeat_key(stored_format()), "touches", 1)
end

-- Returns the time, the downtime, the store's format, and the newest format all live nodes read.
function operations.beat()
  local tolerance, own, live_for = tonumber((take(1))), tonumber((take(1))), take(1)
  -- If the store was emptied, older nodes may be live, so it starts again from format 3.
  local was_migrated = call("TYPE", prefix .. "heartbeat").ok == "string"
  local format, time = set_up(was_migrated and own or 3), now()
  if format > own then
    return { time, 0, format, own }
  end
  local key = heartbeat_key(format)
  local last = call("HMGET", key, "at", "downtime", "noted")
  local at, downtime = tonumber(last[1]) or time, tonumber(last[2]) or 0
  if time - at > tolerance then
    downtime = downtime + time - at
  end
  local latest = whole(math.max(at, time))
  call("HSET", key, "at", latest, "downtime", whole(downtime), "noted", latest)
  call("SET", prefix .. "live:" .. own, "", "PX", live_for)
  -- Format 3 nodes set neither live:3 nor "noted". So if "at" differs from "noted", one is live.
  if format == 3 and last[1] ~= last[3] and at + live_for > time then
    call("SET", prefix .. "live:3", "", "PX", whole(at + live_for - time))
  end
  local oldest = format
  while call("EXISTS", prefix .. "live:" .. oldest) == 0 do
    oldest = oldest + 1
  end
  return { time, downtime, format, oldest }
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
