# A day from midnight, with a trough before dawn and a peak in the evening.
# First picks are Riot's figures for North America in 2024.
duration: 24h
arrivals:
  per_second: 3
  curve:
    - {at: 0h, times: 0.45}
    - {at: 4h, times: 0.06}
    - {at: 7h, times: 0.08}
    - {at: 12h, times: 0.35}
    - {at: 17h, times: 0.6}
    - {at: 21h, times: 1}
    - {at: 24h, times: 0.45}
game: {min: 20m, max: 40m}
cancel_after: {min: 3m, max: 12m}
population:
  regions:
    NA: {share: 1, latency_ms: 45, latency_deviation_ms: 15}
  primary_roles: {top: 21.4, jgl: 13.3, mid: 29.7, bot: 17.6, sup: 16.0, fill: 1.9}
