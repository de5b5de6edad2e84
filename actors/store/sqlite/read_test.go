package sqlite

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// endless gives a first row at once, as a page may, and never a second.
const endless = "WITH RECURSIVE c (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM c) SELECT n FROM c WHERE n = 1"

func TestLongReadsHoldUpNothingAndEndWithTheirCallers(t *testing.T) {
	kept := opened(t, t.TempDir())
	engine := must(actors.Start(t.Context(), actors.Options{Store: kept}))
	defer engine.Close()
	s := store.Unwrap(kept).(*rows.Store)
	patient, giveUp := context.WithCancel(t.Context())
	var reading sync.WaitGroup
	for range 2 * readers {
		reading.Go(func() {
			if _, err := rows.Collect(patient, s, rows.Column[int], endless); !errors.Is(err, context.Canceled) {
				t.Errorf("a read ended with %v", err)
			}
		})
	}
	for s.Driver.(*database).readers.Stats().InUse < readers/3 {
		time.Sleep(time.Millisecond)
	}

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	request := ticket("t").TicketRequest
	request.Players[0].PrimaryRole = "mid"
	_, _, err := engine.CreateTicket(ctx, request)
	must(0, err)
	must(engine.Ticket(ctx, "t"))
	must(must(engine.Subscribe(ctx, 0)).Next(ctx))
	must(0, errors.Join(engine.Ready(ctx), engine.ErasePlayer(ctx, "player-t")))

	giveUp()
	reading.Wait()
	if tickets, _, err := engine.Tickets(ctx, actors.Filter{Player: "player-t"}); len(tickets) != 1 {
		t.Errorf("afterwards, a list gave %v, %v", tickets, err)
	}
}
