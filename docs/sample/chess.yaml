# A chess ladder: one against one at a time control that both accept.
#   muster match --rules docs/sample/chess.yaml docs/sample/chess.jsonl
queues:
  chess:
    team_size: 1
    sides: [white, black]       # a player's colours even out
    mmr_window: {steps: {0s: 100, 10s: 200, 30s: 400}}
    mutual_windows: true        # a newcomer to the queue is not pulled into someone else's wide window
    latency_window: 1000        # lag hardly matters
    credit: {latency_unit: 1000}
    constraints:
      - {overlap: clocks}
    rematch: {last: 1, until: 45s}    # a new opponent, unless none comes
    elo: {k: 20}
    timeout: 2m
