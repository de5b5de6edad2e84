queues:
  duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, ready_check: 1m, rating: elo}
