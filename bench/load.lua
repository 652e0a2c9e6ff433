-- The requests of the benchmarks, by the arguments after wrk's own:
--   join SALE | fill SALE TOKENS COUNT | poll SALE TOKENS | gate SALE TOKENS | hold SALE KEY
--   pair SALE KEY [no-pass] [buyer]

local modes = {}

function modes.join(sale)
    wrk.method, wrk.path = "POST", "/v1/sales/" .. sale .. "/place"
end

-- Joins until it has written `count` tokens to `file`.
function modes.fill(sale, file, count)
    local tokens, left = assert(io.open(file, "w")), tonumber(count)
    modes.join(sale)
    response = function(_, _, body)
        if left > 0 then
            tokens:write(assert(body:match('"token":"([^"]+)"')), "\n")
            left = left - 1
        else
            tokens:flush()
            wrk.thread:stop()
        end
    end
end

-- Asks for `path` with every token in `file` in turn, in an order unrelated to their numbers.
local function go_round(path, file)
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

function modes.poll(sale, file)
    go_round("/v1/sales/" .. sale .. "/place", file)
end

function modes.gate(sale, file)
    go_round("/v1/gate/" .. sale, file)
end

function modes.hold(sale, key)
    wrk.method, wrk.path, wrk.body = "POST", "/v1/sales/" .. sale .. "/holds", '{"items":{"42":1}}'
    wrk.headers["Authorization"] = "Bearer " .. key
end

-- Confirms each hold that it has made, so two requests are one pair.
function modes.pair(sale, key, ...)
    modes.hold(sale, key)
    local options, held, count = table.concat({ ... }, " "), {}, os.time() % 900 * 100000
    local start = '{"items":{"42":1}' .. (options:find("no-pass", 1, true) and ',"pass":false' or "")
    local plain = wrk.format(nil, nil, nil, start .. "}")
    -- Each buyer is new, as nearly all are in a real sale. Each second has its own 100,000, so later runs differ too.
    local function hold()
        count = count + 1
        local buyer = ',"buyer":{"name":"Pessoa %d","email":"p%d@example.com","phone":"+55119%08d"}}'
        return options:find("buyer") and wrk.format(nil, nil, nil, start .. buyer:format(count, count, count)) or plain
    end
    response = function(status, _, body)
        if status == 201 then
            held[#held + 1] = assert(body:match('"id":"([^"]+)"'))
        end
    end
    request = function()
        local id = table.remove(held)
        return id and wrk.format("POST", "/v1/holds/" .. id .. "/confirm", nil, '{"payment":"' .. id .. '"}') or hold()
    end
end

function init(args)
    if args[1] then
        modes[args[1]](unpack(args, 2))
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
