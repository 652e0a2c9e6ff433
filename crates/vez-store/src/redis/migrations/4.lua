-- Format 4: batches say who caused their events, and each node says which format it reads.
--
-- A format 3 node checks the store's format only at its start. So the heartbeat gets a new key, and
-- the old key gets another type. That node's heartbeat then fails, and it stops serving.
if call("TYPE", prefix .. "heartbeat").ok == "hash" then
  call("RENAME", prefix .. "heartbeat", prefix .. "last_beat")
end
call("SET", prefix .. "heartbeat", "moved to last_beat in format 4")
