# A ranked MOBA: five against five, one player a lane, solos and duos.
#   muster match --rules docs/sample/moba.yaml docs/sample/moba.jsonl
queues:
  moba:
    roles: [top, jgl, mid, bot, sup]
    sides: [blue, red]          # a player's sides even out over their games
    max_party: 2
    max_party_spread: 500       # a duo further apart is refused, which stops boosting
    max_team_gap: {start: 25, per_second: 1, max: 100}
    max_lane_gap: {start: 150, per_second: 5, max: 600}
    max_party_difference: {steps: {0s: 0, 1m: 10}}    # for a minute, a duo faces only a duo
    ready_check: 12s
