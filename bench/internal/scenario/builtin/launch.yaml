# The doors open on a waiting crowd, and traffic spikes before it settles.
duration: 15m
arrivals:
  backlog: 5000
  per_second: 300
  curve:
    - {at: 0m, times: 0.3}
    - {at: 1m, times: 1}
    - {at: 4m, times: 0.2}
    - {at: 15m, times: 0.04}
game: {min: 20m, max: 40m}
cancel_after: {min: 1m, max: 5m}
population:
  parties: [75, 25]
