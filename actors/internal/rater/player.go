package rater

import (
	"cmp"
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

func init() {
	call.Register[*SetRatings]("set_ratings")
	call.Register[*DropRatings]("drop_ratings")
	call.Register[*Erase]("erase")
}

// SetRatings replaces ratings in one pool. One with no games keeps the stored count, and one with no uncertainty
// the stored one.
type SetRatings struct {
	call.Returns[call.Done]
	Pool    string                `json:"pool"`
	Ratings []domain.PlayerRating `json:"ratings"`
}

func (m *SetRatings) need(n *needs) {
	n.pools = append(n.pools, m.Pool)
	for _, r := range m.Ratings {
		n.rated = append(n.rated, r.ID)
	}
}

func (m *SetRatings) serve(l *ledger) (call.Reply, error) {
	p := l.pool(m.Pool)
	for _, given := range m.Ratings {
		a := l.accounts[given.ID]
		was := a.ratingIn(p, m.Pool)
		next := was
		next.MMR = given.MMR
		next.Uncertainty = cmp.Or(given.Uncertainty, was.Uncertainty)
		next.Games = cmp.Or(given.Games, was.Games)
		next.Placed = given.SetsPlaced()
		next.WasSet = true
		if next == was {
			continue
		}
		next.Traces = rating.Traces{}
		next.Origin = l.nextOrigin(was.Origin)
		change := domain.RatingChange{Player: a.id, Pool: m.Pool, At: l.batch.At, Before: was.MMR, After: next.MMR}
		if was.Revision == 0 {
			change.Before = next.MMR
		}
		l.rate(a, next, change)
	}
	return call.Done{}, nil
}

// DropRatings takes some players out of a pool, with their history there.
type DropRatings struct {
	call.Returns[call.Done]
	Pool    string   `json:"pool"`
	Players []string `json:"players"`
}

func (*DropRatings) erases() {}

func (m *DropRatings) need(n *needs) { n.rated = append(n.rated, m.Players...) }

func (m *DropRatings) serve(l *ledger) (call.Reply, error) {
	for _, id := range m.Players {
		if l.accounts[id].ratings.In(m.Pool) != nil {
			l.batch.Erasures = append(l.batch.Erasures, store.Erasure{Player: id, Pool: m.Pool})
		}
	}
	return call.Done{}, nil
}

// Erase forgets all of a player but their claim on a ticket that they have queued since.
type Erase struct {
	call.Returns[call.Done]
	Player string `json:"player"`
	// Met has the players whose records may name this one.
	Met []string `json:"met,omitempty"`
}

func (*Erase) erases() {}

func (m *Erase) need(n *needs) { n.players = append(append(n.players, m.Player), m.Met...) }

func (m *Erase) serve(l *ledger) (call.Reply, error) {
	p := l.revise(l.accounts[m.Player])
	*p = store.Player{ID: p.ID, Version: p.Version, Replaces: p.Replaces, Seen: p.Seen, Ticket: p.Ticket}
	l.batch.Erasures = append(l.batch.Erasures, store.Erasure{Player: m.Player})
	for _, id := range m.Met {
		if a := l.accounts[id]; a.player != nil && slices.Contains(a.player.Met(), m.Player) {
			l.revise(a).Forget(m.Player)
		}
	}
	return call.Done{}, nil
}
