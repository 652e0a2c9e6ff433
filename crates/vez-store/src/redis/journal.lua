-- The directory of sales, their journals, locks and snapshots.
--
--   sales           hash: each id's incarnation
--   changes         sorted set of incarnations, scored by the counter at their last change
--   uncleared       set of deleted incarnations
--   sale:SALE       hash: id (until deleted), position, hash, halted, recovered_at, expires_at,
--                   dropped (how many batches were archived, and have left the list)
--   journal:SALE    list of batches: the hash (32 bytes), the time (8, big-endian), the events
--   snapshot:SALE   hash: the manifest's four fields, and each chunk under POSITION:INDEX
--   lock:SALE       the node that holds the lock, with a TTL
--   queue:SALE      list of the nodes that wait for the lock
--   wake:SALE:NODE  a list on which that node blocks

-- The era identifies this counter, since the count starts again if the store is emptied.
local function note_change(sale)
  local count = call("HINCRBY", prefix .. "meta", "changes", 1)
  if count == 1 then
    call("HSET", prefix .. "meta", "era", whole(now()))
  end
  call("ZADD", prefix .. "changes", count, sale)
end

local function list(sale, id, position, hash)
  if call("EXISTS", prefix .. "sale:" .. sale) == 0 and call("HSETNX", prefix .. "sales", id, sale) == 1 then
    call("HSET", prefix .. "sale:" .. sale, "id", id, "position", position, "hash", hash, "dropped", position)
  end
end

-- The first write needs no memory, so this works when Redis is full.
local function delete(sale)
  local id = call("HGET", prefix .. "sale:" .. sale, "id")
  if id then
    call("HDEL", prefix .. "sales", id)
    call("HDEL", prefix .. "sale:" .. sale, "id", "halted", "expires_at")
    call("SADD", prefix .. "uncleared", sale)
    note_change(sale)
  end
end

local function dropped(sale)
  return tonumber(call("HGET", prefix .. "sale:" .. sale, "dropped")) or 0
end

local function has_batch(sale, position, hash)
  local index = position - 1 - dropped(sale)
  local batch = index >= 0 and call("LINDEX", prefix .. "journal:" .. sale, whole(index))
  return batch and batch:sub(1, 32) == hash and 1 or 0
end

local function expire(sale, at)
  for _, key in ipairs({ prefix .. "journal:" .. sale, prefix .. "snapshot:" .. sale }) do
    if at then
      call("PEXPIREAT", key, at)
    else
      call("PERSIST", key)
    end
  end
end

-- The next arguments are the previous position and hash, the expiry time, and the batches.
local function append(sale)
  local position, hash, expires_at = take(3)
  local key, last = prefix .. "sale:" .. sale, whole(position + #ARGV - taken)
  local head = ARGV[#ARGV]:sub(1, 32)
  local state = call("HMGET", key, "id", "halted", "position", "hash", "expires_at")
  local is_next = state[3] == position and state[4] == hash
  if not (state[1] and is_next) or state[2] then
    local is_stored = has_batch(sale, last, head)
    -- WAIT covers only this connection's writes, so a retried append must also write something.
    if is_stored == 1 then
      note_change(sale)
    end
    return is_stored
  end
  each(function(batch)
    call("RPUSH", prefix .. "journal:" .. sale, batch)
  end)
  call("HSET", key, "position", last, "hash", head)
  if expires_at ~= "" then
    call("HSET", key, "expires_at", expires_at)
    expire(sale, expires_at)
  elseif state[5] then
    call("HDEL", key, "expires_at")
    expire(sale, nil)
  end
  note_change(sale)
  return 1
end

local function read(sale)
  local after, page = take(2)
  local key = prefix .. "sale:" .. sale
  local state = call("HMGET", key, "id", "position", "hash", "halted", "recovered_at", "expires_at")
  if not state[2] then
    return false
  end
  -- A journal whose TTL has passed counts as deleted, not as lost.
  if state[6] and tonumber(state[6]) <= now() then
    delete(sale)
    state[1] = false
  end
  local journal = prefix .. "journal:" .. sale
  local first = after - dropped(sale)
  local batches = first >= 0 and call("LRANGE", journal, whole(first), whole(first + page - 1)) or {}
  -- Report the list's real length, since it may have been evicted or truncated.
  local position = tonumber(state[2])
  if tonumber(after) == position then
    position = after - first + call("LLEN", journal)
  end
  return { state[1] and 0 or 1, position, state[3], state[4], tonumber(state[5]) or 0, batches }
end

-- Gives the lock to the first node in the queue, if there is one.
local function hand_on(sale, ms)
  local node = call("LPOP", prefix .. "queue:" .. sale)
  if node then
    local wake = prefix .. "wake:" .. sale .. ":" .. node
    call("SET", prefix .. "lock:" .. sale, node, "PX", ms)
    call("RPUSH", wake, 1)
    call("PEXPIRE", wake, ms)
  end
  return node
end

local function unlock(sale, node, ms)
  if call("GET", prefix .. "lock:" .. sale) == node and not hand_on(sale, ms) then
    call("DEL", prefix .. "lock:" .. sale)
  end
end

-- Returns 0 and the page if the node has the lock, or else the lock's remaining milliseconds.
function operations.lock()
  -- Locks are not persisted: they need not survive a restart, and each batch would need a second
  -- flush. If Redis does not allow set_repl, that flush is the only cost.
  pcall(redis.set_repl, redis.REPL_NONE)
  local sale, node, ms = take(3)
  local lock, queue = prefix .. "lock:" .. sale, prefix .. "queue:" .. sale
  local holder = call("GET", lock) or hand_on(sale, ms)
  if not holder then
    call("SET", lock, node, "PX", ms)
  elseif holder ~= node then
    if not call("LPOS", queue, node) then
      call("RPUSH", queue, node)
    end
    call("PEXPIRE", queue, whole(4 * ms))
    return { math.max(call("PTTL", lock), 1), false }
  end
  pcall(redis.set_repl, redis.REPL_ALL)
  return { 0, read(sale) }
end

function operations.unlock()
  unlock(take(3))
end

function operations.append_and_unlock()
  local sale, node, ms = take(3)
  local is_stored = append(sale)
  unlock(sale, node, ms)
  return is_stored
end

function operations.append()
  return append(take(1))
end

function operations.read()
  return read(take(1))
end

function operations.create()
  local sale, id, position, hash = take(4)
  list(sale, id, position, hash)
  return append(sale)
end

-- Returns the cursor, whether all sales are listed, and each incarnation with its id.
function operations.changes()
  local era, seen = take(1):match("(%d+):(%d+)")
  local meta, sales = call("HMGET", prefix .. "meta", "era", "changes"), {}
  local cursor = (meta[1] or "0") .. ":" .. (meta[2] or "0")
  if era ~= (meta[1] or "0") or tonumber(seen) > (tonumber(meta[2]) or 0) then
    local all = call("HGETALL", prefix .. "sales")
    for i = 1, #all, 2 do
      sales[#sales + 1] = { all[i + 1], all[i] }
    end
    return { cursor, 1, sales }
  end
  for i, sale in ipairs(call("ZRANGEBYSCORE", prefix .. "changes", "(" .. seen, "+inf")) do
    sales[i] = { sale, call("HGET", prefix .. "sale:" .. sale, "id") }
  end
  return { cursor, 0, sales }
end

function operations.halt()
  local lost, id, position, hash, reason, recovered_at = take(6)
  list(lost, id, position, hash)
  local sale = call("HGET", prefix .. "sales", id)
  local key = prefix .. "sale:" .. (sale or "")
  if sale and (tonumber(call("HGET", key, "recovered_at")) or 0) <= tonumber(recovered_at) then
    if call("HSETNX", key, "halted", reason) == 1 then
      note_change(sale)
    end
  end
end

function operations.recover()
  local sale, at = take(2)
  local key, position, hash = prefix .. "sale:" .. sale, ARGV[taken + 1], ARGV[taken + 2]
  if call("HEXISTS", key, "halted") == 0 then
    return has_batch(sale, position + 1, ARGV[#ARGV]:sub(1, 32))
  end
  call("HSET", key, "position", position, "hash", hash, "recovered_at", at)
  call("HDEL", key, "halted")
  call("LTRIM", prefix .. "journal:" .. sale, 0, whole(position - 1 - dropped(sale)))
  return append(sale)
end

function operations.drop_batches()
  local sale, through, page = take(3)
  local count = math.min(through - dropped(sale), tonumber(page))
  if count <= 0 or call("EXISTS", prefix .. "journal:" .. sale) == 0 then
    return 0
  end
  call("LTRIM", prefix .. "journal:" .. sale, whole(count), -1)
  call("HINCRBY", prefix .. "sale:" .. sale, "dropped", whole(count))
  return 1
end

function operations.delete()
  delete(take(1))
end

function operations.uncleared()
  return call("SMEMBERS", prefix .. "uncleared")
end

function operations.clear()
  local sale = take(1)
  call("UNLINK", prefix .. "journal:" .. sale, prefix .. "snapshot:" .. sale)
  call("SREM", prefix .. "uncleared", sale)
end

function operations.has_batch()
  return has_batch(take(3))
end

-- The arguments after the sale are fields and their values.
function operations.put_snapshot()
  local sale = take(1)
  local state = call("HMGET", prefix .. "sale:" .. sale, "id", "expires_at")
  if state[1] then
    call("HSET", prefix .. "snapshot:" .. sale, take(#ARGV - taken))
    expire(sale, state[2])
  end
end

function operations.snapshot()
  local sale = take(1)
  return call("HMGET", prefix .. "snapshot:" .. sale, take(#ARGV - taken))
end

function operations.clear_chunks()
  local sale, before = take(2)
  for _, field in ipairs(call("HKEYS", prefix .. "snapshot:" .. sale)) do
    local position = field:match("(%d+):")
    if position and tonumber(position) < tonumber(before) then
      call("HDEL", prefix .. "snapshot:" .. sale, field)
    end
  end
end
