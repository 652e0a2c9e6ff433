-- Format 4: batches say who caused their events, and each node says which format it reads.
--
-- A node of format 3 looks at the store's format only when it starts. So the heartbeat moves, and its
-- old key gets another type. That node's heartbeat then fails, so it serves nothing and is not ready.
if call("TYPE", prefix .. "heartbeat").ok == "hash" then
  call("RENAME", prefix .. "heartbeat", prefix .. "last_beat")
end
call("SET", prefix .. "heartbeat", "moved to last_beat in format 4")
