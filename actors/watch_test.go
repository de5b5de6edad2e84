package actors_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// catchUp applies all that a watch has to tell to a set of ticket ids.
func catchUp(t *testing.T, watch *actors.NeighbourhoodWatch, seen map[string]bool) {
	done, cancel := context.WithCancel(t.Context())
	cancel()
	for {
		change, err := watch.Next(done)
		if errors.Is(err, context.Canceled) {
			return
		}
		for _, ticket := range must(change, err).Tickets {
			if gone := change.Type == domain.ChangeDeparture; gone != seen[ticket.ID] {
				t.Fatalf("%s of %s, which was seen: %v", change.Type, ticket.ID, seen[ticket.ID])
			} else if seen[ticket.ID] = true; gone {
				delete(seen, ticket.ID)
			}
		}
	}
}

func TestAWatcherSeesItsNeighbourhoodAcrossRepartitions(t *testing.T) {
	for _, layout := range []string{"single", "grid", "quadtree", "merged"} {
		w, r := newWorld(t, actors.Options{Rules: rules("bands: {relearn: 1s}, layout: " + layout)}), rand.New(rand.NewPCG(3, 3))
		var watch *actors.NeighbourhoodWatch
		seen, partitions, most := map[string]bool{}, map[string]bool{}, 0
		for second := range 20 {
			for range 150 {
				request := w.ticket(float64(1100+40*second+r.IntN(500)), oneOf(r, roles...))
				request.Players[0].LatencyMS = float64(r.IntN(100))
				must(w.create(request))
			}
			if w.pass(time.Second); watch == nil {
				watch = must(w.WatchNear(t.Context(), domain.WaitQuery{Queue: "ranked", Region: "kr", MMR: 1550, LatencyMS: 30}))
			}
			catchUp(t, watch, seen)
			var want []string
			for after := "-"; after != ""; {
				var page []domain.Ticket
				page, after, _ = w.Tickets(t.Context(), actors.Filter{State: "searching", After: after, Limit: 1000})
				for _, ticket := range page {
					if mmr, latency := ticket.Means(); mmr >= 1400 && mmr < 1700 && latency < 72 {
						want = append(want, ticket.ID)
					}
				}
			}
			w.want(slices.Sorted(maps.Keys(seen)), want)
			cells := must(w.Region(t.Context(), "", "KR")).Plane.Cells
			most, partitions[fmt.Sprint(cells[slices.IndexFunc(cells, func(c domain.Cell) bool { return c.Column == 15 })].Band)] = max(most, len(want)), true
		}
		watch.Close()
		if learns := layout == "quadtree" || layout == "merged"; most < 50 || learns != (len(partitions) > 1) {
			t.Errorf("%s: at most %d tickets in sight, under %d partitions", layout, most, len(partitions))
		}
	}
}

func TestASlowWatcherIsDroppedAndHoldsNothingUp(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, patience: 1h")}) // which may not hold up a crowd of perfect fits
	watch := must(w.WatchNear(t.Context(), domain.WaitQuery{Region: "KR", MMR: 1500, LatencyMS: 30}))
	defer watch.Close()
	arrivals := make([]domain.Arrival, 9000)
	for i := range arrivals {
		arrivals[i] = domain.Arrival{TicketRequest: w.ticket(1500, ""), QueuedAt: epoch}
	}
	w.want(len(must(w.Advance(t.Context(), epoch.Add(2*time.Second), arrivals)).Matches), len(arrivals)/2)
	w.want(must(watch.Next(t.Context())).Type, domain.ChangeSnapshot)
	w.wantRefusal(refusal(watch.Next(t.Context())), domain.ErrFellBehind)
}

func TestMistypedWatchesLeaveRoomForRealRegions(t *testing.T) {
	w := newWorld(t, actors.Options{})
	for i := range domain.MaxRegions / 2 {
		must(w.WatchNear(t.Context(), domain.WaitQuery{Region: fmt.Sprint("typo", i), MMR: 1500, LatencyMS: 30})).Close()
	}
	w.wantRefusal(refusal(w.WatchNear(t.Context(), domain.WaitQuery{Region: "KR", MMR: 1500, LatencyMS: 30})), domain.ErrNotFound)
	w.queue(1500, "mid")
	must(w.WatchNear(t.Context(), domain.WaitQuery{Region: "KR", MMR: 1500, LatencyMS: 30})).Close()
}
