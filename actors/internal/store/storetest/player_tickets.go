package storetest

import (
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func ticketsAreFoundByPlayer(s suite) {
	on := func(id string, state domain.TicketState, players ...string) store.Change {
		t := ticket(id, "kr", state)
		t.Players = nil
		for _, player := range players {
			t.Players = append(t.Players, domain.Player{ID: player, MMR: new(1500.0)})
		}
		if state == domain.TicketMatched {
			t.MatchID = "m"
		}
		return t.After(nil)
	}
	m := match("m", domain.MatchFinished)
	m.Teams = []domain.Team{{Players: []domain.Seat{{ID: "ari"}, {ID: "cy"}}}}
	s.commit(store.Batch{At: epoch, Players: []*store.Player{claim(nil, "ari", "live")}, Changes: []store.Change{
		on("played", domain.TicketMatched, "ari"), on("rival", domain.TicketMatched, "cy"),
		on("cancelled", domain.TicketCancelled, "bo", "ari"), on("late", domain.TicketTimedOut, "ari"),
		on("live", domain.TicketSearching, "ari"), on("other", domain.TicketCancelled, "bo"), m.After(nil),
	}})
	s.equal(s.ticketIDs(store.Filter{Player: "ari"}), []string{"cancelled", "late", "live", "played"})
	s.equal(s.ticketIDs(store.Filter{Player: "ari", After: "cancelled", Limit: 2}), []string{"late", "live"})
	s.equal(s.ticketIDs(store.Filter{Player: "ari", After: "live", Backward: true}), []string{"late", "cancelled"})
	s.equal(s.ticketIDs(store.Filter{Player: "ari", State: "matched"}), []string{"played"})
	s.equal(s.ticketIDs(store.Filter{Player: "ari", Key: store.Key{Region: "JP"}}), []string(nil))
	s.equal(s.ticketIDs(store.Filter{Player: "nobody"}), []string(nil))

	must(0, s.store.Compact(s.Context(), store.Horizon{Tickets: epoch.Add(time.Hour)}))
	s.commit(store.Batch{At: epoch, Changes: []store.Change{on("late", domain.TicketCancelled, "bo")}})
	s.equal(s.ticketIDs(store.Filter{Player: "ari"}), []string{"live"})
}
