package domain

// A Pool is a set of ratings that can be compared, one a player.
type Pool struct {
	Name    string `json:"name"`
	Players int    `json:"players"`
	// Queues are those that rate in it.
	Queues []string `json:"queues"`
}

// A PlayerRating is a line of a pool's ratings.
type PlayerRating struct {
	ID string `json:"id"`
	// Rank counts from 1 among the players that a listing selects. It is 0 where they are in the order of their ids.
	Rank int `json:"rank,omitempty"`
	Rating
}
