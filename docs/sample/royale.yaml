# A battle royale: twenty squads of three, and fewer at night.
#   muster match --rules docs/sample/royale.yaml docs/sample/royale.jsonl
queues:
  royale:
    teams: 20
    team_size: 3
    max_party: 3
    min_teams: {steps: {0s: 20, 45s: 16, 90s: 8}}
    min_team_size: {steps: {0s: 3, 90s: 2}}
    # Sixty players need wide windows, and nobody expects a squad of strangers to face only its like.
    mmr_window: {start: 300, per_second: 15, max: 2000}
    latency_window: 100
    credit: {mmr_unit: 150, gap_unit: 50, uneven_parties: 0}
    rating: adaptive            # results give ranks, one a squad
    rate_uneven: true
