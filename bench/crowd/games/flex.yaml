queues:
  flex:
    team_size: 5
    max_party: 5
    max_party_difference: {start: 0, per_second: 0.1, max: 10}
    sites: [lhr, fra, arn]
    extra_ping: {start: 10, per_second: 1, max: 60}
    max_ping: 120
    mmr_window: {start: 100, per_second: 10, max: 1000}
    tags: {language: en}
    constraints:
      - {same: language, within: team, cost: 3}
