queues:
  shooter:
    roles: [tank, dps, dps, sup, sup]
    max_party: 3
    autofill: false
    rating: openskill
    rating_by_role: true
    mmr_window: {start: 100, per_second: 10, max: 1000}
    max_team_gap: {start: 20, per_second: 1, max: 100}
    avoid: {within: team}
