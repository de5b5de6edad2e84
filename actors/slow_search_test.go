package actors_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func TestAMatcherHeldStillHoldsUpNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, held, release := t.Context(), make(chan struct{}, 1), make(chan struct{})
		options := actors.Options{Rules: rules("team_size: 1, max_party: 1"), Logger: quiet, Workers: 1}
		e := must(actors.Start(ctx, options.Probed(func(kind string) {
			if kind != "matcher" {
				return
			}
			select {
			case held <- struct{}{}:
			default:
			}
			<-release
		})))
		create := func(id string, mmr float64) {
			players := []domain.Player{{ID: id, MMR: new(mmr), LatencyMS: 30}}
			request := domain.TicketRequest{ID: id, Region: "KR", Players: players}
			if _, _, err := e.CreateTicket(ctx, request); err != nil {
				t.Errorf("creating %s: %v", id, err)
			}
		}
		states := func() (all []domain.TicketState) {
			for _, id := range []string{"a", "b", "c", "d", "e"} {
				all = append(all, must(e.Ticket(ctx, id)).State)
			}
			return all
		}
		create("a", 1500)
		create("b", 1500)
		create("c", 2500)
		create("d", 2500)
		<-held
		time.Sleep(10 * time.Second)

		create("e", 1500)
		must(e.CancelTicket(ctx, "a"))
		if why := must(e.Explain(ctx, "b")); why.Best == nil {
			t.Errorf("b is told %q, and not of its match with e", why.Summary)
		}
		if waiting := must(e.Queues(ctx))[0].Tickets; waiting != 4 {
			t.Errorf("the statistics count %d tickets, want 4", waiting)
		}
		if got := fmt.Sprint(states()); got != "[cancelled searching searching searching searching]" {
			t.Errorf("while the matcher is held, the tickets are %s", got)
		}

		close(release)
		time.Sleep(2 * time.Second)
		if got := fmt.Sprint(states()); got != "[cancelled matched matched matched matched]" {
			t.Errorf("once the matcher is free, the tickets are %s", got)
		}
		must(0, e.Close())
		time.Sleep(2 * time.Second) // for Proto.Actor's dead-letter throttle
	})
}
