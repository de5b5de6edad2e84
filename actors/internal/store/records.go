package store

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/muster/muster/domain"
)

// A Ticket is stored with what its players brought to it.
type Ticket struct {
	domain.Ticket
	Stamp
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
	Stamp
	// Pool is the queue's rating pool when the match formed, or empty if it was unrated.
	Pool    string                `json:"pool,omitempty"`
	Model   domain.RatingModel    `json:"model,omitempty"`
	PlaceBy time.Time             `json:"place_by,omitzero"`
	ReadyAt time.Time             `json:"ready_at,omitzero"`
	Changes []domain.RatingChange `json:"changes,omitempty"`
	Verdict Verdict               `json:"verdict,omitzero"`
}

// Live reports whether the match's region still has work to do on it. Such a match is found at a load.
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
	// Seen is when it last changed.
	Seen time.Time `json:"seen,omitzero"`
	// KeepUntil is when the last of its offences will be forgotten.
	KeepUntil time.Time `json:"keep_until,omitzero"`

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
	next.Replaces, next.Version, next.Seen = next.Version, rand.Int64()|1, now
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

// How long a player who stays away is remembered for.
const (
	habitsLast = 30 * 24 * time.Hour
	// offencesLast is the most that any rules allow, for a record that has no KeepUntil.
	offencesLast = 365 * 24 * time.Hour
)

// IdleAt is when the record stops being worth keeping, unless a stored match names its player. Zero is never.
func (p *Player) IdleAt() time.Time {
	if p.Ticket != "" || len(p.Starts) > 0 {
		return time.Time{}
	}
	times := []time.Time{p.Since, p.Seen, p.KeepUntil, p.PenalisedUntil}
	if p.Offences > 0 && p.KeepUntil.IsZero() {
		times = append(times, p.PenalisedUntil.Add(offencesLast))
	}
	if p.Protection > 0 {
		times = append(times, p.Seen.Add(habitsLast))
	}
	return slices.MaxFunc(times, time.Time.Compare)
}
