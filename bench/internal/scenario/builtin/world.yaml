# Players in 29 cities, with a ping to every site. With no --rules there are
# eleven sites. Try --close syd to see who would wait longer and play further away.
duration: 10m
warm_up: 1m
arrivals: {per_second: 20}
game: {min: 20m, max: 40m}
population:
  parties: [85, 15]
