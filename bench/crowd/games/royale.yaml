queues:
  royale:
    teams: 20
    team_size: 3
    max_party: 3
    min_teams: {steps: {0s: 20, 45s: 16, 90s: 8}}
    min_team_size: {steps: {0s: 3, 90s: 2}}
    mmr_window: {start: 300, per_second: 15, max: 2000}
    latency_window: 100
    credit: {mmr_unit: 150, gap_unit: 50, uneven_parties: 0}
    rating: adaptive
    rate_uneven: true
