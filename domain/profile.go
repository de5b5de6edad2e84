package domain

import "time"

// A Rating is a player's standing in one pool.
type Rating struct {
	MMR float64 `json:"mmr"`
	// Uncertainty is the standard deviation of MMR, where adaptive or openskill has rated the player.
	Uncertainty float64 `json:"uncertainty,omitempty"`
	Games       int     `json:"games"`
	// Provisional means that the player has placement games to go.
	Provisional bool `json:"provisional,omitempty"`
	// Placed marks one that has too few games, and yet is not provisional, since it was set without any.
	Placed bool `json:"placed,omitempty"`
	// Tier is empty for one that is provisional, or below every tier of its pool.
	Tier string `json:"tier,omitempty"`
}

// SetsPlaced reports whether setting a rating to r spares its player their placement games.
// It does if r is Placed, or if it has no Games and is not Provisional.
func (r Rating) SetsPlaced() bool { return r.Placed || r.Games == 0 && !r.Provisional }

// A RatingChange is one move of a player's rating.
type RatingChange struct {
	Player  string    `json:"player"`
	Pool    string    `json:"pool"`
	MatchID string    `json:"match_id,omitempty"` // empty where the rating was set
	At      time.Time `json:"at"`
	Before  float64   `json:"before"`
	After   float64   `json:"after"`
	// These are in a result's changes, and not in a player's history.
	TierBefore string `json:"tier_before,omitempty"`
	TierAfter  string `json:"tier_after,omitempty"`
}

// A Profile is what is stored of a player.
type Profile struct {
	ID             string            `json:"id"`
	Ratings        map[string]Rating `json:"ratings"`                  // by pool
	RecentChanges  []RatingChange    `json:"recent_changes,omitempty"` // newest first
	TicketID       string            `json:"ticket_id,omitempty"`      // of their live ticket
	MatchID        string            `json:"match_id,omitempty"`       // of their unfinished match
	PenalisedUntil time.Time         `json:"penalised_until,omitzero"`
	// QueueCooldowns has the end of each cooldown that keeps them from one queue alone.
	QueueCooldowns map[string]time.Time `json:"queue_cooldowns,omitempty"`
	// Cooldowns has all that are in force, each with its cause.
	Cooldowns []Penalty `json:"cooldowns,omitempty"`
	// LastSearch is the latest that has ended, for as long as matches are kept.
	LastSearch *LastSearch `json:"last_search,omitempty"`
	// Protection multiplies, less one, the cost of seating them off their role again.
	Protection float64 `json:"protection,omitempty"`
}
