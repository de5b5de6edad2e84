package store

import (
	"math/rand/v2"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// A Ticket is stored with what its players brought to it.
type Ticket struct {
	domain.Ticket
	// Revision counts its changes.
	Revision int `json:"revision,omitempty"`
	// Standings has one a player, or is nil if all are zero.
	Standings []Standing `json:"standings,omitempty"`
}

// A Standing is what the store knew of a player when their ticket was admitted.
type Standing struct {
	Rated       bool    `json:"rated,omitempty"` // the request had no MMR, so the ticket has the stored one
	Uncertainty float64 `json:"uncertainty,omitempty"`
	Games       int     `json:"games,omitempty"`
	Protection  float64 `json:"protection,omitempty"`
}

// Standing returns one player's.
func (t *Ticket) Standing(player int) Standing {
	if t.Standings == nil {
		return Standing{}
	}
	return t.Standings[player]
}

// A Match is stored with what its result needs.
type Match struct {
	domain.Match
	// Pool is the queue's rating pool when the match formed, or empty if it was unrated.
	Pool    string                `json:"pool,omitempty"`
	Model   domain.RatingModel    `json:"model,omitempty"`
	PlaceBy time.Time             `json:"place_by,omitzero"`
	ReadyAt time.Time             `json:"ready_at,omitzero"`
	Changes []domain.RatingChange `json:"changes,omitempty"`
}

// Live reports whether the match's region still has work to do on it.
func (m *Match) Live() bool {
	return m.State == domain.MatchAccepting || m.State == domain.MatchPlacing
}

// PlayerIDs lists the players, team by team.
func (m *Match) PlayerIDs() [][]string {
	teams := make([][]string, len(m.Teams))
	for t, team := range m.Teams {
		for _, seat := range team.Players {
			teams[t] = append(teams[t], seat.ID)
		}
	}
	return teams
}

// A Player is everything about one but their ratings.
type Player struct {
	ID string `json:"id"`
	// Version is random, since a count would start again after a delete.
	Version int64 `json:"version"`
	// Replaces is the version that this one was made from, or 0 if there was none.
	Replaces int64 `json:"-"`
	// Since is when this record began. Matches from before it belong to an erased one.
	Since time.Time `json:"since,omitzero"`

	Ticket string `json:"ticket,omitempty"` // live
	Match  string `json:"match,omitempty"`  // their latest, which may have finished

	Offences       int       `json:"offences,omitempty"`
	PenalisedUntil time.Time `json:"penalised_until,omitzero"`
	Protection     float64   `json:"protection,omitempty"`
	// Starts has the first MMR given in each pool, which stands until the rating actor writes another.
	Starts []Start `json:"starts,omitempty"`
}

// Revise returns a copy to change and commit. The stored record may be nil.
func Revise(stored *Player, id string, now time.Time) *Player {
	next := Player{ID: id, Since: now}
	if stored != nil {
		next = *stored
	}
	next.Replaces, next.Version = next.Version, rand.Int64()|1
	return &next
}

// A Start is where a player's rating in a pool begins.
type Start struct {
	Pool string  `json:"pool"`
	MMR  float64 `json:"mmr"`
}

// Empty reports whether the record says nothing. Committing an empty record deletes it.
func (p *Player) Empty() bool {
	return p.Ticket == "" && p.Match == "" && p.Offences == 0 && len(p.Starts) == 0
}

// Ratings are one player's, and only the rating actor writes them. With no pools, committing deletes them.
type Ratings struct {
	Player string                   `json:"player"`
	Pools  map[string]domain.Rating `json:"pools"`
	Recent []domain.RatingChange    `json:"recent,omitempty"` // newest first
}

// RatingOf returns a player's rating in a pool, whose name ignores letter case, if they have one. Either record may be nil.
func RatingOf(p *Player, r *Ratings, pool string) (domain.Rating, bool) {
	if r != nil {
		if rating, ok := r.Pools[pool]; ok {
			return rating, true
		}
		for name, rating := range r.Pools {
			if strings.EqualFold(name, pool) {
				return rating, true
			}
		}
	}
	if p != nil {
		for _, start := range p.Starts {
			if start.Pool == pool || strings.EqualFold(start.Pool, pool) {
				return domain.Rating{MMR: start.MMR}, true
			}
		}
	}
	return domain.Rating{}, false
}

// An Event is a change in the journal.
type Event struct {
	Cursor uint64
	At     time.Time
	Change
}
