queues:
  chess:
    team_size: 1
    sides: [white, black]
    mmr_window: {steps: {0s: 100, 10s: 200, 30s: 400}}
    mutual_windows: true
    latency_window: 1000
    credit: {latency_unit: 1000}
    constraints:
      - {overlap: clocks}
    rematch: {last: 1, until: 45s}
    elo: {k: 20}
    timeout: 2m
