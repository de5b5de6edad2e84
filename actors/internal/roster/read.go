package roster

import (
	"context"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// Records are those of a store that a group touches. What the store lacks is left out, or nil.
type Records struct {
	Players []*store.Player
	Tickets []*store.Ticket
	Matches []*store.Match
	// Erased has, by running match, the players whom a joiner must not remember.
	Erased map[string][]string
}

// wants lists the ids of records to read.
type wants struct {
	players, tickets, matches []string
	// running has the matches that may take joiners.
	running []string
	// playing asks for the latest match of each player too.
	playing bool
	// unnamed has the time of each [Unnamed] request, by its player.
	unnamed map[string]time.Time
}

func (w *wants) playersOf(t *store.Ticket) {
	for i := range t.Players {
		w.players = append(w.players, t.Players[i].ID)
	}
}

// entrants is for a ticket whose players are to be admitted.
func (w *wants) entrants(t *store.Ticket, c *Change) {
	w.playersOf(t)
	for seen := range t.InEach() {
		w.playing = w.playing || c.rulesFor(seen).RefuseInMatch
	}
}

func (w *wants) decided(d *Decided) {
	for _, u := range d.Updates {
		if u.Ticket != nil && u.Ticket.State.Final() {
			w.playersOf(u.Ticket)
		}
	}
	for _, o := range d.Offences {
		w.players = append(w.players, o.Player)
	}
}

// Read reads players before tickets. A twin of a request that commits in
// between is then seen as the same ticket, and not as a busy player.
func Read(ctx context.Context, from store.Store, group []*Change) (r Records, err error) {
	var w wants
	for _, c := range group {
		more := len(c.Updates) + len(c.Proposals)
		w.players = slices.Grow(w.players, more+more/4)
		w.tickets = slices.Grow(w.tickets, len(c.Proposals))
		w.decided(&c.Decided)
		for _, p := range c.Proposals {
			p.want(&w, c)
		}
	}
	if len(w.running) > 0 {
		r.Erased, err = from.Erased(ctx, w.running...)
		if err != nil {
			return r, err
		}
	}
	r.Players, err = from.Players(ctx, w.players...)
	if err != nil {
		return r, err
	}
	for _, p := range r.Players {
		if p != nil && p.Match != "" && (w.playing || w.mayRepeatMatched(p)) {
			w.matches = append(w.matches, p.Match)
		}
	}
	if len(w.matches) > 0 {
		r.Matches, err = from.Matches(ctx, w.matches...)
		if err != nil {
			return r, err
		}
	}
	r.Tickets, err = from.Tickets(ctx, append(w.tickets, w.repeatable(r)...)...)
	return r, err
}
