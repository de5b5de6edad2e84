# One rank tier, whose players each have one role and form single teams.
# With no --rules it runs the narrowing search, with its windows wide open.
duration: 20m
arrivals: {per_second: 2}
game: {min: 24m, max: 24m}
record_queue: true
population:
  regions:
    KR: {share: 1, latency_ms: 30, latency_deviation_ms: 0}
  mmr: {shape: beta, alpha: 1.08, beta: 1.62, min: 0, max: 400}
  secondary_role_pct: 0
  parties: [1]
