# Clan wars: three of one clan against three of another.
#   muster match --rules docs/sample/clans.yaml docs/sample/clans.jsonl
queues:
  clans:
    team_size: 3
    max_party: 3
    constraints:
      - {name: one clan a team, same: clan, within: team}
      - {name: rivals, pair: "a.tags.clan != b.tags.clan", between: opponents}
      # Each team has somebody to lead it, unless that would hold the war up.
      - {name: leader, check: "any(players, .tags.rank == 'officer' || .tags.level >= 30)", within: team, until: 45s}
    timeout: 5m
