package store

import (
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// A Player is everything about one but their ratings.
type Player struct {
	ID string `json:"id"`
	// Version follows the clock, since a count would start again after a delete.
	Version int64 `json:"version"`
	// Replaces is the version that this one was made from, or 0 if there was none.
	Replaces int64 `json:"-"`
	// Loan is set by a store that made the record for one reader alone. It knows it by that when it is committed.
	Loan uint32 `json:"-"`
	// Seen is when it last changed.
	Seen time.Time `json:"seen,omitzero"`
	// KeepUntil is when the last of its offences will be forgotten.
	KeepUntil time.Time `json:"keep_until,omitzero"`

	// Queued is set once they have queued for a rated game on an MMR of their own, so that they stay known a while.
	Queued bool   `json:"queued,omitempty"`
	Ticket string `json:"ticket,omitempty"` // live
	Match  string `json:"match,omitempty"`  // their latest, which may have finished
	// LastSearch is nil if that found Match, which spares the usual commit its bytes.
	// If it found an earlier match, it has only its state and that match's id. It never changes.
	LastSearch *domain.LastSearch `json:"last_search,omitempty"`

	Cooldown             // from all queues
	Protection float64   `json:"protection,omitempty"`
	Queues     []InQueue `json:"queues,omitempty"`
}

// A Cooldown keeps a player from queueing.
type Cooldown struct {
	Offences       int       `json:"offences,omitempty"`
	PenalisedUntil time.Time `json:"penalised_until,omitzero"`
	// ExcusedAt is when they last cancelled in a ready check at no cost.
	ExcusedAt time.Time `json:"excused_at,omitzero"`
	// Cause is what set PenalisedUntil. It never changes.
	Cause *domain.PenaltyCause `json:"cause,omitempty"`
}

// BarredUntil is the end of the longer of the two cooldowns that hold in a queue.
func (p *Player) BarredUntil(queue string) time.Time {
	if own := p.In(queue).PenalisedUntil; own.After(p.PenalisedUntil) {
		return own
	}
	return p.PenalisedUntil
}

// InQueue is what is kept of a player for one queue.
type InQueue struct {
	Queue string `json:"queue"` // in lower case
	Cooldown
	Past *Past `json:"past,omitempty"`
}

// A Past is what a player's earlier matches in a queue mean for their next. It never changes.
type Past struct {
	Recent []search.PastMatch `json:"recent,omitempty"` // newest first
	Sides  search.SideHistory `json:"sides,omitzero"`
	// Chosen has what each of their last matches chose, newest first.
	Chosen []map[string]string `json:"chosen,omitempty"`
}

// Met lists the others in the matches that are remembered, some more than once.
func (p *Player) Met() (ids []string) {
	for _, kept := range p.Queues {
		for i := 0; kept.Past != nil && i < len(kept.Past.Recent); i++ {
			ids = slices.Concat(ids, kept.Past.Recent[i].Allies, kept.Past.Recent[i].Opponents)
		}
	}
	return ids
}

// Forget takes another player out of a revised record's memory, and reports whether they were in it.
func (p *Player) Forget(id string) bool {
	if !slices.Contains(p.Met(), id) {
		return false
	}
	without := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
	}
	for _, kept := range p.Queues {
		if kept.Past != nil {
			past := &Past{Sides: kept.Past.Sides, Chosen: kept.Past.Chosen}
			for _, m := range kept.Past.Recent {
				past.Recent = append(past.Recent, search.PastMatch{Allies: without(m.Allies), Opponents: without(m.Opponents)})
			}
			kept.Past = past
			p.Keep(kept)
		}
	}
	return true
}

// In returns what is kept for a queue, which is blank if that is nothing.
func (p *Player) In(queue string) InQueue {
	queue = strings.ToLower(queue)
	for _, kept := range p.Queues {
		if kept.Queue == queue {
			return kept
		}
	}
	return InQueue{Queue: queue}
}

// Keep replaces what is kept for one queue.
func (p *Player) Keep(kept InQueue) {
	p.Queues = slices.DeleteFunc(slices.Clone(p.Queues), func(old InQueue) bool { return old.Queue == kept.Queue })
	if kept != (InQueue{Queue: kept.Queue}) {
		p.Queues = append(p.Queues, kept)
	}
}

// Revise returns a record to change and commit: a copy, unless the stored one is lent. That may be nil.
func Revise(stored *Player, id string, now time.Time) *Player {
	next := stored
	if stored == nil {
		next = &Player{ID: id}
	} else if stored.Loan == 0 {
		next = new(*stored)
	}
	next.Replaces = next.Version
	next.Version = max(next.Version+1, now.UnixNano())
	next.Seen = now
	return next
}

// Empty reports whether the record says nothing. Committing an empty record deletes it.
func (p *Player) Empty() bool {
	searched := p.Queued || p.Ticket != "" || p.Match != "" || p.LastSearch != nil
	return !searched && p.Cooldown == (Cooldown{}) && len(p.Queues) == 0
}

// How long a player who stays away is remembered for.
const (
	habitsLast = 30 * 24 * time.Hour
	// offencesLast is the most that any rules allow, for a record that has no KeepUntil.
	offencesLast = 365 * 24 * time.Hour
)

// IdleAt is when the record stops being worth keeping, unless a stored match names its player. Zero is never.
func (p *Player) IdleAt() time.Time {
	if p.Ticket != "" {
		return time.Time{}
	}
	times := []time.Time{p.Seen, p.KeepUntil, p.PenalisedUntil}
	if p.Offences > 0 && p.KeepUntil.IsZero() {
		times = append(times, p.PenalisedUntil.Add(offencesLast))
	}
	if p.Protection > 0 || len(p.Queues) > 0 {
		times = append(times, p.Seen.Add(habitsLast))
	}
	return slices.MaxFunc(times, time.Time.Compare)
}
