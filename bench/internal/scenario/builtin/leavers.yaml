# One player in ten leaves their game before its end. The server offers the seat at once.
duration: 20m
warm_up: 6m
arrivals: {per_second: 10}
game: {min: 4m, max: 6m}
leavers_pct: 10
