package actors_test

import (
	"log/slog"
	"sync"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// A request that reached a stopping region once loaded it again, and Close then waited for ever.
func TestCloseEndsWhileRequestsKeepComing(t *testing.T) {
	for range 50 {
		engine, err := actors.Start(t.Context(), actors.Options{Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		request := domain.TicketRequest{ID: "t", Region: "eu", Players: []domain.Player{{ID: "p", PrimaryRole: "mid"}}}
		var begun, callers sync.WaitGroup
		for range 8 {
			begun.Add(1)
			callers.Go(func() {
				_, _, err := engine.CreateTicket(t.Context(), request)
				for begun.Done(); err == nil; {
					_, err = engine.Explain(t.Context(), "t")
				}
			})
		}
		begun.Wait()
		if err := engine.Close(); err != nil {
			t.Fatal(err)
		}
		callers.Wait()
	}
}
