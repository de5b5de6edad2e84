package domain

// Learning is what a pool has learned from its results.
type Learning struct {
	// Games counts the results that it has learned from.
	Games int `json:"games"`
	// CalibrationError is how far, on average, favourites' wins have lately been from their chances.
	CalibrationError float64          `json:"calibration_error"`
	Calibration      []CalibrationBin `json:"calibration"`
	// Constants are those of the adaptive model. Other models learn none.
	Constants *LearnedConstants `json:"constants,omitempty"`
}

// A CalibrationBin is the pairs of teams whose favourites had about the same chance.
type CalibrationBin struct {
	Pairs int `json:"pairs"`
	// Chance is the favourites' mean chance.
	Chance float64 `json:"chance"`
	// Won is the share that they won. A tie is half a win.
	Won float64 `json:"won"`
}

// LearnedConstants describe a game as the adaptive model has found it. A bonus is in MMR, on a team's mean.
type LearnedConstants struct {
	// NewcomerMMR is where a player without a rating starts.
	NewcomerMMR float64 `json:"newcomer_mmr"`
	// LevelMMR is the mean rating at which the pool is held.
	LevelMMR float64 `json:"level_mmr"`
	// Slope is how much a lead in rating decides a game. At 1, a sure lead of 400 wins ten times to one.
	Slope float64 `json:"slope"`
	// DriftMMR is how far a player's skill is taken to wander from one game to the next.
	DriftMMR float64 `json:"drift_mmr"`
	// MarginWeight, from 0 to 1, is how much the margin in scores counts.
	MarginWeight float64 `json:"margin_weight"`
	// PerformanceWeight, from 0 to 1, is how much a player's own figure counts.
	PerformanceWeight float64 `json:"performance_weight"`
	// SideBonus is by each side's name, in lower case.
	SideBonus map[string]float64 `json:"side_bonus,omitempty"`
	// PartyBonus is shared among a team, once for each player of a party after its first.
	PartyBonus float64 `json:"party_bonus"`
	// SizeBonus is that of a team twice the size of its opponent.
	SizeBonus float64 `json:"size_bonus"`
	// CoopBonus is that of the only team of a co-op game.
	CoopBonus float64 `json:"coop_bonus"`
}
