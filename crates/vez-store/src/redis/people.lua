-- People's records, their keys, their no-shows, and the sales that they are kept for.
--
--   person:ID     hash: record, is_buyer, "k KEY", "s SALE", and "n SALE HOLD" with "AT UNTIL"
--   key:KEY       hash: "=" has the group id; each holder's id has its is_buyer
--   members:SALE  set of ids
--   no_shows      sorted set of "ID n SALE HOLD", by when they end

-- Returns the person's field names that begin with `letter`, without that prefix.
local function fields(id, letter)
  local found = {}
  for _, field in ipairs(call("HKEYS", prefix .. "person:" .. id)) do
    if field:sub(1, 2) == letter .. " " then
      found[#found + 1] = field:sub(3)
    end
  end
  return found
end

local function exists(id)
  return call("EXISTS", prefix .. "person:" .. id) == 1
end

-- Adds the key to the person, and returns its group id. A new key gets `first` as its group id.
local function link(id, key, first)
  local person, holders = prefix .. "person:" .. id, prefix .. "key:" .. key
  call("HSET", person, "k " .. key, "")
  call("HSET", holders, id, call("HGET", person, "is_buyer"))
  call("HSETNX", holders, "=", first)
  return call("HGET", holders, "=")
end

local function tie(id, sale)
  if exists(id) then
    call("HSET", prefix .. "person:" .. id, "s " .. sale, "")
    call("SADD", prefix .. "members:" .. sale, id)
  end
end

local function erase(id)
  for _, key in ipairs(fields(id, "k")) do
    local holders = prefix .. "key:" .. key
    call("HDEL", holders, id)
    if call("HLEN", holders) == 1 then
      call("DEL", holders)
    end
  end
  for _, sale in ipairs(fields(id, "s")) do
    call("SREM", prefix .. "members:" .. sale, id)
  end
  for _, no_show in ipairs(fields(id, "n")) do
    call("ZREM", prefix .. "no_shows", id .. " n " .. no_show)
  end
  call("DEL", prefix .. "person:" .. id)
end

-- Removes one reason to keep a person. Erases the person if no reason is left.
local function let_go(id, field)
  call("HDEL", prefix .. "person:" .. id, field)
  if #fields(id, "s") + #fields(id, "n") == 0 then
    erase(id)
  end
end

local function holders_of(key, only_buyers)
  local all, found = call("HGETALL", prefix .. "key:" .. key), {}
  for i = 1, #all, 2 do
    if all[i] ~= "=" and (all[i + 1] == "1" or not only_buyers) then
      found[#found + 1] = all[i]
    end
  end
  return found
end

-- Adds each of the person's no-shows to `found`, as its sale, hold, time and expiry.
local function add_no_shows_to(found, id)
  for _, no_show in ipairs(fields(id, "n")) do
    local text = no_show .. " " .. call("HGET", prefix .. "person:" .. id, "n " .. no_show)
    found[#found + 1] = { text:match("(%S+) (%S+) (%S+) (%S+)") }
  end
  return found
end

-- Each person's arguments are the id, is_buyer, the record, the numbers of keys and of sales, each
-- key with the group id to use if it is new, and the sales.
function operations.add_people()
  local if_new = take(1) == "1"
  return each(function(id)
    local is_buyer, record, key_count, sale_count = take(4)
    local keys, sales, group_ids = { take(2 * key_count) }, { take(tonumber(sale_count)) }, {}
    if if_new and call("EXISTS", prefix .. "key:" .. keys[1]) == 1 then
      return false
    end
    if not exists(id) then
      call("HSET", prefix .. "person:" .. id, "record", record, "is_buyer", is_buyer)
    end
    for _, sale in ipairs(sales) do
      tie(id, sale)
    end
    for i = 1, #keys, 2 do
      group_ids[#group_ids + 1] = link(id, keys[i], keys[i + 1])
    end
    return group_ids
  end)
end

function operations.group_ids()
  return each(function(key)
    return call("HGET", prefix .. "key:" .. key, "=")
  end)
end

function operations.holders()
  local only_buyers = take(1) == "1"
  return each(function(key)
    return holders_of(key, only_buyers)
  end)
end

function operations.records()
  return each(function(id)
    return call("HGET", prefix .. "person:" .. id, "record")
  end)
end

function operations.replace()
  local id, old, new = take(3)
  if call("HGET", prefix .. "person:" .. id, "record") ~= old then
    return 0
  end
  call("HSET", prefix .. "person:" .. id, "record", new)
  each(function(key)
    link(id, key, id)
  end)
  return 1
end

function operations.tie()
  local sale = take(1)
  each(function(id)
    tie(id, sale)
  end)
end

function operations.untie_these()
  local sale = take(1)
  each(function(id)
    call("SREM", prefix .. "members:" .. sale, id)
    let_go(id, "s " .. sale)
  end)
end

function operations.members()
  local sale, cursor, page = take(3)
  return call("SSCAN", prefix .. "members:" .. sale, cursor, "COUNT", page)
end

function operations.untie()
  local sale, page = take(2)
  local ids = call("SPOP", prefix .. "members:" .. sale, page)
  for _, id in ipairs(ids) do
    let_go(id, "s " .. sale)
  end
  return #ids > 0 and 1 or 0
end

function operations.sales_of()
  return each(function(id)
    return fields(id, "s")
  end)
end

function operations.erase()
  each(erase)
end

function operations.add_no_show()
  local id, sale, hold, at, ends = take(5)
  local field = "n " .. sale .. " " .. hold
  if exists(id) and call("HSETNX", prefix .. "person:" .. id, field, at .. " " .. ends) == 1 then
    call("ZADD", prefix .. "no_shows", ends, id .. " " .. field)
  end
end

function operations.no_shows()
  local any = call("EXISTS", prefix .. "no_shows") == 1
  return each(function(key)
    local found = {}
    for _, id in ipairs(any and holders_of(key, false) or {}) do
      add_no_shows_to(found, id)
    end
    return found
  end)
end

function operations.forget_no_shows()
  local time, page = take(2)
  local ended = call("ZRANGEBYSCORE", prefix .. "no_shows", "-inf", time, "LIMIT", 0, page)
  for _, no_show in ipairs(ended) do
    call("ZREM", prefix .. "no_shows", no_show)
    let_go(no_show:match("(%S+) (.+)"))
  end
  return #ended > 0 and 1 or 0
end

function operations.page()
  local cursor, page = take(2)
  local scan, people = call("SCAN", cursor, "MATCH", prefix .. "person:*", "COUNT", 4 * page), {}
  for i, person in ipairs(scan[2]) do
    local id, keys = person:match("%x+$"), {}
    for k, key in ipairs(fields(id, "k")) do
      keys[k] = { key, call("HGET", prefix .. "key:" .. key, "=") or id }
    end
    local own = call("HMGET", person, "is_buyer", "record")
    people[i] = { id, tonumber(own[1]), own[2], keys, fields(id, "s"), add_no_shows_to({}, id) }
  end
  return { scan[1], people }
end
