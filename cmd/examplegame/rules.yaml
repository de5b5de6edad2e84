queues:
  duel: {team_size: 1, max_party: 1, tick: 100ms, patience: 1s, ready_check: 20s}
