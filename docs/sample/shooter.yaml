# A role-queue shooter: players pick any of three roles, and have a rating in each.
#   muster match --rules docs/sample/shooter.yaml docs/sample/shooter.jsonl
queues:
  shooter:
    roles: [tank, dps, dps, sup, sup]
    max_party: 3
    autofill: false             # nobody plays a role that they did not pick
    rating: openskill
    rating_by_role: true        # a player who sends no role_mmr has their stored ones
    mmr_window: {start: 100, per_second: 10, max: 1000}
    max_team_gap: {start: 20, per_second: 1, max: 100}
    avoid: {within: team}       # someone on a player's list may still be their opponent
