-- The requests of the benchmarks. Arguments: constant | join | hold KEY | fill TOKENS COUNT | poll TOKENS

local path = "/v1/sales/drop/place"

-- Joins until it has written `count` tokens to `file`.
local function fill(file, count)
    local tokens = assert(io.open(file, "w"))
    response = function(_, _, body)
        if count > 0 then
            tokens:write(assert(body:match('"token":"([^"]+)"')), "\n")
            tokens:flush()
            count = count - 1
        else
            wrk.thread:stop()
        end
    end
end

-- Polls every place in `file` in turn, in an order unrelated to their numbers.
local function poll(file)
    local requests, next = {}, 0
    for token in io.lines(file) do
        requests[#requests + 1] = wrk.format("GET", path, { Host = wrk.host, Authorization = "Bearer " .. token })
    end
    for last = #requests, 2, -1 do
        local other = math.random(last)
        requests[last], requests[other] = requests[other], requests[last]
    end
    request = function()
        next = next % #requests + 1
        return requests[next]
    end
end

function init(args)
    wrk.path = path
    if args[1] == "join" or args[1] == "fill" then
        wrk.method = "POST"
    end
    if args[1] == "hold" then
        wrk.method, wrk.path, wrk.body = "POST", "/v1/sales/shelf/holds", '{"items":{"42":1}}'
        wrk.headers["Authorization"] = "Bearer " .. args[2]
    elseif args[1] == "fill" then
        fill(args[2], tonumber(args[3]))
    elseif args[1] == "poll" then
        poll(args[2])
    end
end

-- A run with any failed request gives no result.
function done(summary, latency)
    local errors = summary.errors
    local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
    if failed > 0 then
        io.stderr:write(failed, " requests failed\n")
        return
    end
    print(string.format("result %.0f %.1f", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000))
end
