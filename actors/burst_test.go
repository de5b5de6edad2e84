package actors_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// burst is enough duellists for several loads on the way in, and several commits of one tick.
func (w *world) burst() []domain.Arrival {
	arrivals := make([]domain.Arrival, 5000)
	for i := range arrivals {
		arrivals[i] = domain.Arrival{TicketRequest: w.ticket(1500, "fill"), QueuedAt: epoch.Add(time.Millisecond)}
	}
	return arrivals
}

func TestTheFirstTicketOfABurstKeepsItsPlayerFromEveryLaterOne(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1")})
	arrivals := w.burst()
	rivals := []int{1, 2047, 2048, 2049, 4096, 4999}
	for _, i := range rivals {
		arrivals[i].Region, arrivals[i].Players = fmt.Sprint("A", i), arrivals[0].Players
	}
	var refused []int
	for _, r := range must(w.Advance(t.Context(), epoch.Add(time.Millisecond), arrivals)).Refused {
		w.wantRefusal(r.Err, domain.ErrPlayerBusy)
		refused = append(refused, r.Arrival)
	}
	w.want(refused, rivals)
	w.want(w.Waiting(), len(arrivals)-len(rivals))
}

// A stumblingStore fails the second commit that has matches.
type stumblingStore struct {
	store.Store
	withMatches atomic.Int32
}

func (s *stumblingStore) Commit(ctx context.Context, b *store.Batch) error {
	if b.Changes[0].Match != nil && s.withMatches.Add(1) == 2 {
		return errors.New("stumbled")
	}
	return s.Store.Commit(ctx, b)
}

func TestATickThatFailsHalfwayLosesAndDoublesNothing(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1"), Store: store.Wrap(&stumblingStore{Store: store.NewMemory(true)})})
	arrivals := w.burst()
	if _, err := w.Advance(t.Context(), epoch.Add(3*time.Second), arrivals); err == nil {
		t.Fatal("no tick failed")
	}
	w.pass(time.Minute)
	games := map[string]int{}
	for page := (actors.Filter{Limit: 1000}); ; {
		matches, next, err := w.Matches(t.Context(), page)
		must(0, err)
		for _, m := range matches {
			for _, seat := range seats(&m) {
				if games[seat.Ticket]++; games[seat.Ticket] > 1 || w.get(seat.Ticket).MatchID != m.ID {
					t.Fatalf("%s is in %s and in another match", seat.Ticket, m.ID)
				}
			}
		}
		if page.After = next; next == "" {
			break
		}
	}
	w.want([]int{len(games), w.Waiting()}, []int{len(arrivals), 0})
}
