-- Sends one of the bodies in a file, a line each. In a body, @N@ becomes a number unique to the
-- request, @P@ one of 100 players and @G@ one of 10 groups of players.
local bodies, sent, run = {}, 0, nil

function init(args)
  run = args[2]
  for line in io.lines(args[1]) do bodies[#bodies + 1] = line end
  wrk.headers["Content-Type"] = "application/json"
end

function request()
  if #bodies == 0 then return wrk.format("GET") end
  sent = sent + 1
  local values = { N = run .. sent, P = sent % 100, G = sent % 10 }
  local body = bodies[sent % #bodies + 1]:gsub("@(%u)@", values)
  return wrk.format("POST", nil, nil, body)
end

function done(summary, latency)
  local e = summary.errors
  io.write(string.format("\nRESULT %f %f %f %d\n", summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000,
    e.connect + e.read + e.write + e.status + e.timeout))
end
