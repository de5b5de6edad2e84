package actors_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func TestAShorterTickTakesEffectAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := must(actors.Start(t.Context(), actors.Options{Rules: rules("team_size: 1, tick: 10m"), Logger: quiet}))
		for _, id := range []string{"a", "b"} {
			if _, _, err := e.CreateTicket(t.Context(), domain.TicketRequest{ID: id, Region: "KR", Players: []domain.Player{{ID: id}}}); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(time.Second)
		must(0, e.SetRules(t.Context(), rules("team_size: 1")))
		time.Sleep(5 * time.Second)
		if state := must(e.Ticket(t.Context(), "a")).State; state != domain.TicketMatched {
			t.Errorf("the ticket is still %s", state)
		}
		must(0, e.Close())
		time.Sleep(2 * time.Second) // for Proto.Actor's dead-letter throttle
	})
}
