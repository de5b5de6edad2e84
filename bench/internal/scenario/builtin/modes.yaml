# A small game with three modes, and about 400 tickets an hour. With no --rules
# the modes are one against one, two against two and four against four.
duration: 12h
warm_up: 30m
arrivals: {per_second: 0.11}
queues: {duel: 50, doubles: 30, squads: 20}
several_pct: 30
game: {min: 5m, max: 10m}
cancel_after: {min: 4m, max: 8m}
population:
  regions:
    NA: {share: 1, latency_ms: 30, latency_deviation_ms: 12}
  parties: [85, 15]
