# 1,000 players who queue, play, rest and queue again. Their hidden skill
# decides games, and their MMR starts out unrelated to it.
duration: 20m
players: 1000
game: {min: 20s, max: 40s}
rest: {min: 1s, max: 3s}
population:
  regions:
    KR: {share: 72, latency_ms: 28, latency_deviation_ms: 12}
    JP: {share: 18, latency_ms: 48, latency_deviation_ms: 12}
    NA: {share: 10, latency_ms: 95, latency_deviation_ms: 12}
  mmr: {shape: normal, mean: 1500, deviation: 280, min: 700, max: 2600}
  skill_correlation: 0
  parties: [90, 10]
