queues:
  brawler:
    team_size: 3
    max_party: 3
    min_team_size: {steps: {0s: 3, 30s: 2, 45s: 1}}
    min_teams: {steps: {0s: 2, 1m: 1}}
    mmr_window: {start: 150, per_second: 15, max: 1000}
    tags: {platform: mobile}
    constraints:
      - {same: version}
      - {overlap: modes}
      - {distinct: hero, within: team}
      - {near: hero_level, max: {start: 2, per_second: 0.2, max: 10}}
