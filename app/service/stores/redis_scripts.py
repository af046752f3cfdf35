"""The Lua that Redis runs for us. A script is atomic, whichever server sends it.

Every key starts with `sea-battle:`.

    game:ID      hash: `record`, `version`, and `line:OWNER` for each owner
    list:OWNER   sorted set: game ids by the time of their line
    started      sorted set: the started games, by the time of their last write
    unstarted    the same for the others
    watching:ID  sorted set: `SEAT:SERVER` by the time at which the claim lapses

Each script's first argument is the channel on which it names the games that it changes.
"""

PREFIX = "sea-battle:"

_HELPERS = f"""
local channel = ARGV[1]
local function key(name) return '{PREFIX}' .. name end
local function record_of(id) return redis.call('HGET', key('game:' .. id), 'record') or '' end

local function unlist(id)
    for _, field in ipairs(redis.call('HKEYS', key('game:' .. id))) do
        local owner = field:match('^line:(.*)')
        if owner then
            redis.call('HDEL', key('game:' .. id), field)
            redis.call('ZREM', key('list:' .. owner), id)
        end
    end
end

local function drop(id)
    pcall(unlist, id)
    redis.call('DEL', key('game:' .. id))
    redis.call('ZREM', key('started'), id)
    redis.call('ZREM', key('unstarted'), id)
    redis.call('PUBLISH', channel, id)
end
"""

# A full Redis refuses a script only if its first write needs memory, so HSET comes first.
SAVE = f"""{_HELPERS}
local id, replaces, record, version, updated, kind, relist = unpack(ARGV, 2, 8)
if record_of(id) ~= replaces then return 0 end
redis.call('HSET', key('game:' .. id), 'record', record, 'version', version)
redis.call('ZREM', key(kind == 'started' and 'unstarted' or 'started'), id)
redis.call('ZADD', key(kind), updated, id)
if relist == '1' then
    unlist(id)
    for i = 9, #ARGV, 2 do
        redis.call('HSET', key('game:' .. id), 'line:' .. ARGV[i], ARGV[i + 1])
        redis.call('ZADD', key('list:' .. ARGV[i]), updated, id)
    end
end
redis.call('PUBLISH', channel, id)
return 1
"""

DELETE = f"""{_HELPERS}
local id, replaces = ARGV[2], ARGV[3]
if record_of(id) ~= replaces then return 0 end
drop(id)
return 1
"""

LINES = f"""{_HELPERS}
local owner, most, lines = ARGV[2], ARGV[3], {{}}
local ids = redis.call('ZREVRANGEBYSCORE', key('list:' .. owner), '+inf', '-inf', 'LIMIT', 0, most)
for _, id in ipairs(ids) do
    local line = redis.pcall('HGET', key('game:' .. id), 'line:' .. owner)
    if type(line) == 'string' then lines[#lines + 1] = line end
end
return lines
"""

UNLIST = f"""{_HELPERS}
return redis.call('ZREM', key('list:' .. ARGV[2]), ARGV[3])
"""

SWEEP = f"""{_HELPERS}
local kind, cutoff, most = unpack(ARGV, 2, 4)
local ids = redis.call('ZRANGEBYSCORE', key(kind), '-inf', '(' .. cutoff, 'LIMIT', 0, most)
for _, id in ipairs(ids) do drop(id) end
return ids
"""

# A write, because a full or read-only Redis still answers PING.
CHECK = f"""{_HELPERS}
return redis.call('SET', key('check'), '', 'EX', 60)
"""

# Takes pairs of a game id and the seats watching it here, as digits. Gives for each game its
# version (0 once deleted) and the seats watching elsewhere. The clock is Redis's own.
EXCHANGE = f"""{_HELPERS}
local server, lease, answers = ARGV[2], tonumber(ARGV[3]), {{}}
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
for i = 4, #ARGV, 2 do
    local id, seats = ARGV[i], ARGV[i + 1]
    local watching = key('watching:' .. id)
    local changes = redis.call('ZREMRANGEBYSCORE', watching, '-inf', now)
    for _, seat in ipairs({{'0', '1'}}) do
        if seats:find(seat) then
            changes = changes + redis.call('ZADD', watching, now + lease, seat .. ':' .. server)
            redis.call('PEXPIRE', watching, lease)
        else
            changes = changes + redis.call('ZREM', watching, seat .. ':' .. server)
        end
    end
    if changes > 0 then redis.call('PUBLISH', channel, id) end
    local elsewhere = ''
    for _, claim in ipairs(redis.call('ZRANGE', watching, 0, -1)) do
        if claim:sub(3) ~= server then elsewhere = elsewhere .. claim:sub(1, 1) end
    end
    local version = tonumber(redis.pcall('HGET', key('game:' .. id), 'version')) or 0
    answers[#answers + 1] = {{version, elsewhere}}
end
return answers
"""

ALL = SAVE, DELETE, LINES, UNLIST, SWEEP, CHECK, EXCHANGE
