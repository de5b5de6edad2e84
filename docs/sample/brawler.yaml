# A mobile brawler: three against three in a mode that all picked, with bots after a wait.
#   muster match --rules docs/sample/brawler.yaml docs/sample/brawler.jsonl
queues:
  brawler:
    team_size: 3
    max_party: 3
    # A short match has open_seats, for the game to fill with bots. In the end one player is enough.
    min_team_size: {steps: {0s: 3, 30s: 2, 45s: 1}}
    min_teams: {steps: {0s: 2, 1m: 1}}
    mmr_window: {start: 150, per_second: 15, max: 1000}
    tags: {platform: mobile}    # a player who wants no crossplay sends "requires": {"platform": ["mobile"]}
    constraints:
      - {same: version}
      - {overlap: modes}        # the match's chosen.modes is the one to play
      - {distinct: hero, within: team}
      - {near: hero_level, max: {start: 2, per_second: 0.2, max: 10}}
