queues:
  moba:
    roles: [top, jgl, mid, bot, sup]
    sides: [blue, red]
    max_party: 2
    max_party_spread: 500
    max_team_gap: {start: 25, per_second: 1, max: 100}
    max_lane_gap: {start: 150, per_second: 5, max: 600}
    max_party_difference: {steps: {0s: 0, 1m: 10}}
    ready_check: 12s
