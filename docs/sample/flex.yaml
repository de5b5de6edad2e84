# A flex queue: parties of any size up to a whole team, on servers in three cities.
#   muster match --rules docs/sample/flex.yaml docs/sample/flex.jsonl
queues:
  flex:
    team_size: 5                # no roles
    max_party: 5
    max_party_difference: {start: 0, per_second: 0.1, max: 10}    # parties face their like at first
    sites: [lhr, fra, arn]      # players give pings, and the match names its site
    extra_ping: {start: 10, per_second: 1, max: 60}    # how far above its best ping a ticket goes
    max_ping: 120
    mmr_window: {start: 100, per_second: 10, max: 1000}
    tags: {language: en}        # for those who give none
    constraints:
      - {same: language, within: team, cost: 3}    # a price, not a ban
