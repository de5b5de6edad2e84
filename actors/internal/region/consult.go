package region

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Wants names the records that a round needs, and that the region does not hold.
type Wants struct {
	rated   []string // players
	players []string
	matches []string
	// seated asks for the tickets of those matches too.
	seated bool
	// returning names the leavers whose tickets count among those.
	returning []string
	// copies names the tickets that are wanted as queue has them.
	copies []string
	queue  string
}

// Known has the records that were wanted, but for those that do not exist.
type Known struct {
	players map[string]*store.Player
	ratings map[string]*store.Ratings
	matches map[string]*store.Match
	tickets map[string]*store.Ticket
	// copies has each that was wanted: see [readCopies].
	copies map[string]*store.Ticket
}

// Wants returns what must be read before a round is stepped.
func (c *Core) Wants(round []Input) *Wants {
	w := &Wants{rated: make([]string, 0, len(round)+len(round)/4)}
	for _, in := range round {
		if m, ok := in.Message.(interface{ want(*Core, *Wants) }); ok {
			m.want(c, w)
		}
	}
	return w
}

func (w *Wants) ratingsOf(players []domain.Player, q *domain.Queue) {
	for i := range players {
		if needsRating(&players[i], q) {
			w.rated = append(w.rated, players[i].ID)
		}
	}
}

// Read fetches the records. It leaves the store alone if none is wanted.
func (w *Wants) Read(ctx context.Context, from store.Store) (k Known, err error) {
	k.ratings, err = byID(ctx, from.Ratings, w.rated)
	if err != nil {
		return k, err
	}
	k.players, err = byID(ctx, from.Players, w.players)
	if err != nil {
		return k, err
	}
	k.copies, err = readCopies(ctx, from, w.queue, w.copies)
	if err != nil {
		return k, err
	}
	k.matches, err = byID(ctx, from.Matches, w.matches)
	if err != nil || !w.seated {
		return k, err
	}
	var tickets []string
	for _, id := range w.matches {
		if m := k.matches[id]; m != nil {
			tickets = append(tickets, ticketsOf(&m.Match)...)
			tickets = appendTicketsOfLeavers(tickets, &m.Match, w.returning)
		}
	}
	k.tickets, err = readSeated(ctx, from, tickets)
	return k, err
}

func byID[R any](
	ctx context.Context, read func(context.Context, ...string) ([]*R, error), ids []string,
) (map[string]*R, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	ctx, cancel := store.Within(ctx)
	defer cancel()
	records, err := read(ctx, ids...)
	found := map[string]*R{}
	for i, r := range records {
		if r != nil {
			found[ids[i]] = r
		}
	}
	return found, err
}

// ticketsOf lists the tickets that have a seat in a match, each once.
func ticketsOf(m *domain.Match) (ids []string) {
	listed := map[string]bool{}
	for _, seat := range m.Seats {
		if seat.Ticket != "" && !listed[seat.Ticket] {
			listed[seat.Ticket] = true
			ids = append(ids, seat.Ticket)
		}
	}
	return ids
}
