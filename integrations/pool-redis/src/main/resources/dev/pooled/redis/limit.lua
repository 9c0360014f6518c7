-- All that a fleet limit does in Redis, in version 1 of the key format, which package-info.java describes.
-- This script alone grants places. Shares come from members, and a bad one can cost fairness but never break the limit.
local stateKey, claims, deadlines, sizes, waiting = unpack(KEYS)
local channel, operation = ARGV[1], ARGV[2]

-- Times are in milliseconds.
local PLAN_PAUSE = 20 -- between two divisions, and before the first, for holders to say what they can spare
local CONTENDED_FOR = 2000 -- after a shortage, so that one that comes and goes is announced once
local SHORTEST_POLL, POLL_PER_WAITER = 40, 5 -- all that wait send about 200 reports a second between them
local KEYS_LAST = 7 * 24 * 3600 * 1000 -- after the last report, so that they outlast an outage

local UNKNOWN = 'unknown' -- the server of a caller that may not run INFO

local STATE = {'held', 'wanted', 'entries', 'calledAt', 'recoverUntil', 'spareUntil', 'contendedUntil', 'planAt',
  'planIssued', 'planApplied'}
local CLAIM = {'sequence', 'held', 'inUse', 'wanted', 'share', 'since', 'askedAfterPlan', 'wokenAt', 'overSince',
  'stuck', 'creating'}

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function named(fields, values)
  local record = {}
  for i, field in ipairs(fields) do record[field] = tonumber(values[i]) or 0 end
  return record
end

local state = named(STATE, redis.call('HMGET', stateKey, unpack(STATE)))

local function countEntries()
  return redis.call('HLEN', claims) + redis.call('ZCARD', deadlines) + redis.call('ZCARD', sizes)
end

-- An error stops a script but undoes nothing, and a moving slot can cause one. What is left then counts as lost.
local function beginChanges()
  redis.call('HSET', stateKey, 'entries', -1)
end

local function saveState()
  state.entries = countEntries()
  local values = {}
  for i, field in ipairs(STATE) do values[2 * i - 1], values[2 * i] = field, state[field] end
  redis.call('HSET', stateKey, unpack(values))
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, KEYS_LAST) end
end

local function readClaim(id)
  local text = redis.call('HGET', claims, id)
  if not text then return nil end
  local values = {}
  for value in string.gmatch(text, '%S+') do values[#values + 1] = value end
  return named(CLAIM, values)
end

local function writeClaim(id, claim)
  if claim.held <= claim.share then
    claim.overSince = 0
  elseif claim.overSince == 0 then
    claim.overSince = now
  end
  local values = {}
  for i, field in ipairs(CLAIM) do values[i] = string.format('%d', claim[field]) end
  redis.call('HSET', claims, id, table.concat(values, ' '))
  if claim.wanted > 0 then
    redis.call('ZADD', waiting, claim.held - claim.share, id)
  else
    redis.call('ZREM', waiting, id)
  end
end

local function count(claim, sign)
  state.held = state.held + sign * claim.held
  state.wanted = state.wanted + sign * claim.wanted
end

local function forget(id)
  redis.call('HDEL', claims, id)
  for _, key in ipairs({deadlines, sizes, waiting}) do redis.call('ZREM', key, id) end
end

local function sizeAt(rank)
  return tonumber(redis.call('ZRANGE', sizes, rank, rank, 'WITHSCORES')[2]) or 0
end

local function processOf(id)
  return string.match(id, '^[^:]*')
end

-- Asks a member to report. One that does not is soon left out of divisions.
local function wake(id, claim)
  if claim.wokenAt == 0 then
    claim.wokenAt = now
    redis.call('PUBLISH', channel .. ':' .. processOf(id), id)
  end
  writeClaim(id, claim)
end

local function offerFreePlaces(size)
  local free = size - state.held
  if free <= 0 or now < state.recoverUntil then return end
  local highest = state.wanted <= free and '+inf' or -1
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', waiting, '-inf', highest, 'LIMIT', 0, free)) do
    wake(id, readClaim(id))
  end
end

local function hasListeners(name)
  return redis.call('PUBSUB', 'NUMSUB', name)[2] > 0
end

-- Callers listen here once they have reported. Unlike a key, a subscription is neither saved nor replicated.
local function witnessChannel()
  return string.format('%s:since:%d', channel, state.recoverUntil)
end

-- Whether the keys were last written on this server, and so cannot be an older copy.
local function isSameServer(server, known, hasReported)
  if server ~= UNKNOWN then return server == known end
  return hasReported or hasListeners(witnessChannel())
end

-- Whatever Redis may have forgotten, every live member reports within one expiry. Until then, nothing is granted.
local function noticeLostData(server, said)
  local known = redis.call('HGET', stateKey, 'server')
  local intact = known and state.entries == countEntries()
  if intact and isSameServer(server, known, said.hasReported == 1) then return end
  local wait = said.expiry
  if not intact then
    redis.call('DEL', unpack(KEYS))
    state = named(STATE, {})
    -- With nobody listening, the name is new, unless its members have yet to find this server.
    if not known and not hasListeners(channel) then wait = math.max(0, wait - said.unusedFor) end
  end
  state.calledAt, state.recoverUntil, state.spareUntil = now, now + wait, now + wait
  beginChanges()
  redis.call('HSET', stateKey, 'server', server)
  redis.call('PUBLISH', channel, '')
end

-- If nobody was heard for several heartbeats, it may be Redis that was cut off. That time counts against nobody.
local function skipOutage(expiry)
  local outage = now - state.calledAt
  if outage > expiry * 0.4 then
    for _, id in ipairs(redis.call('ZRANGE', deadlines, 0, -1)) do redis.call('ZINCRBY', deadlines, outage, id) end
    for _, field in ipairs({'recoverUntil', 'spareUntil'}) do
      if state[field] > state.calledAt then state[field] = state[field] + outage end
    end
  end
  if outage < 0 then state.planAt = 0 end -- The clock was set back.
  state.calledAt = now
end

local function expireSilentMembers()
  if now < state.spareUntil then return end
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', deadlines, '-inf', now)) do
    local claim = readClaim(id)
    if claim then count(claim, -1) end
    forget(id)
  end
end

-- How many more places the claim gets. The state already counts what it holds and wants.
local function grant(claim, wished, size)
  local free = size - state.held
  if free <= 0 or now < state.recoverUntil then return 0 end
  if state.wanted <= free then return claim.wanted + math.min(wished, free - state.wanted) end
  if state.wanted == claim.wanted then return free end
  return math.max(0, math.min(free, claim.wanted, claim.share - claim.held))
end

-- Cuts a grant so that a quarter of the places stay out of hooks that may hang. A member's one next try is never cut.
-- The sum is not kept in the state, since the script of 0.2 drops that field from any claim that it writes.
local function limitRisk(id, claim, granted, size)
  local nextTry, safe = 1 - claim.creating, math.floor(3 * size / 4)
  if granted <= nextTry or state.held + granted <= safe then return granted end
  local stuck, all, tenthField = claim.stuck, redis.call('HGETALL', claims), '^' .. string.rep('%S+ ', 9) .. '(%d+)'
  for i = 1, #all, 2 do
    if all[i] ~= id then stuck = stuck + (string.match(all[i + 1], tenthField) or 0) end
  end
  return math.min(granted, math.max(nextTry, safe - stuck))
end

-- While places are short, one caller after another is given all claims to divide.
local function claimsToDivide()
  if now >= state.contendedUntil then
    state.planAt = now + PLAN_PAUSE
    redis.call('PUBLISH', channel, '')
  end
  state.contendedUntil = now + CONTENDED_FOR
  if now < state.planAt then return {} end
  local all = redis.call('HGETALL', claims)
  state.planAt = now + math.max(PLAN_PAUSE, math.floor(#all / 40))
  state.planIssued = state.planIssued + 1
  return all
end

local function report(id, server, ...)
  local said = named({'hasReported', 'unusedFor', 'sequence', 'size', 'expiry', 'held', 'inUse', 'wanted', 'wished',
    'stuck', 'creating'}, {...})
  local process = processOf(id)
  noticeLostData(server, said)
  beginChanges()
  local claim = readClaim(id)
  if claim and said.sequence < claim.sequence then
    saveState()
    return redis.error_reply('STALE a later report has overtaken this one')
  end
  local heldBefore = state.held
  skipOutage(said.expiry)
  expireSilentMembers()
  redis.call('ZADD', sizes, said.size, process)
  redis.call('ZADD', deadlines, now + said.expiry, process, now + said.expiry, id)
  local size, recovering = sizeAt(0), now < state.recoverUntil

  claim = readClaim(id)
  if claim then
    count(claim, -1)
  else
    -- One that was given up for dead keeps only the places that are still free.
    claim = named(CLAIM, {})
    claim.share = math.max(0, math.min(said.held, size - state.held))
  end
  if claim.wanted == 0 then claim.askedAfterPlan = state.planIssued end
  if said.held == 0 and (claim.held > 0 or claim.wanted == 0) or claim.since == 0 then claim.since = now end
  if said.held < claim.held then claim.overSince = 0 end
  claim.sequence, claim.held, claim.inUse, claim.wanted = said.sequence, said.held, said.inUse, said.wanted
  claim.stuck, claim.creating, claim.wokenAt = said.stuck, said.creating, 0
  count(claim, 1)

  local granted = limitRisk(id, claim, grant(claim, said.wished, size), size)
  if granted > 0 then
    count(claim, -1)
    if claim.held == 0 then claim.since = now end
    claim.held, claim.inUse = claim.held + granted, claim.inUse + math.min(granted, claim.wanted)
    claim.wanted = math.max(0, claim.wanted - granted)
    claim.share = math.max(claim.share, claim.held)
    claim.stuck, claim.creating = claim.stuck + granted, 1
    count(claim, 1)
  end
  local short = not recovering and state.held + state.wanted > size
  if not short then claim.share = claim.held end
  if claim.held + claim.wanted > 0 then writeClaim(id, claim) else forget(id) end
  if state.held < heldBefore then offerFreePlaces(size) end

  local toDivide = short and claimsToDivide() or {}
  local poll = math.max(SHORTEST_POLL, POLL_PER_WAITER * redis.call('ZCARD', waiting))
  saveState()
  return {now, size, sizeAt(-1), state.held, state.wanted, math.max(0, state.recoverUntil - now),
    now < state.contendedUntil and 1 or 0, claim.held, claim.share,
    (not short or state.planApplied > claim.askedAfterPlan) and 1 or 0, poll, state.planIssued, toDivide,
    witnessChannel()}
end

-- Takes the number of a division, and then pairs of a member and its share.
local function assign()
  local plan = tonumber(ARGV[3])
  if plan <= state.planApplied or plan > state.planIssued or state.entries ~= countEntries() then return {} end
  beginChanges()
  state.planApplied = plan
  for i = 4, #ARGV, 2 do
    local id, share = ARGV[i], tonumber(ARGV[i + 1])
    local claim = readClaim(id)
    if claim then
      local mustHear = math.min(share, claim.share) < claim.held
      claim.share = share
      if mustHear then wake(id, claim) else writeClaim(id, claim) end
    end
  end
  offerFreePlaces(sizeAt(0))
  saveState()
  return {}
end

local function leave(process)
  if state.entries > 0 and state.entries == countEntries() then
    beginChanges()
    forget(process)
    saveState()
  end
  return {}
end

if operation == 'report' then return report(unpack(ARGV, 3)) end
if operation == 'assign' then return assign() end
return leave(ARGV[3])
