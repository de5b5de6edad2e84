package domain

// A Pool is a set of ratings that can be compared, one a player.
type Pool struct {
	Name    string `json:"name"`
	Players int    `json:"players"`
	// Queues are those that rate in it.
	Queues []string `json:"queues"`
}

// A PoolDetail is a pool with its ladder, and what it has learned.
type PoolDetail struct {
	Pool
	// Model is empty until a queue has used the pool.
	Model          RatingModel `json:"model,omitempty"`
	PlacementGames int         `json:"placement_games"`
	Tiers          []Tier      `json:"tiers,omitempty"`
	DemotionMargin float64     `json:"demotion_margin,omitempty"`
	Learning
}

// A PlayerRating is a line of a pool's ratings.
type PlayerRating struct {
	ID string `json:"id"`
	// Rank is one more than the count of those who are better, among the players that a listing selects.
	// It is 0 where they are in the order of their ids.
	Rank int `json:"rank,omitempty"`
	Rating
}
