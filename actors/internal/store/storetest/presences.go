package storetest

import (
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func ticketsAreInEachOfTheirQueues(s suite) {
	ranked, duel := store.KeyOf("ranked", "kr"), store.KeyOf("duel", "kr")
	must(s.store.Claim(s.Context(), ranked, ""))
	inDuel := ticket("both", "kr", domain.TicketSearching)
	inDuel.Queue = "Duel"
	inDuel.Players[0].MMR = new(900.0)
	both := ticket("both", "kr", domain.TicketSearching)
	both.Queues = []string{"Ranked", "Duel"}
	both.Others = []store.Presence{inDuel.Presence()}
	plain := ticket("plain", "kr", domain.TicketSearching)
	s.commit(store.Batch{At: epoch, Changes: []store.Change{both.After(nil), plain.After(nil)}})
	s.equal(must(s.store.SharedTickets(s.Context(), "KR")), store.SharedTickets{ranked: {"both": 1}, duel: {"both": 1}})
	s.equal(len(must(s.store.SharedTickets(s.Context(), ""))), 2)
	s.equal(len(must(s.store.SharedTickets(s.Context(), "JP"))), 0)
	s.equal(must(s.store.Regions(s.Context())), []store.Key{duel, ranked})

	seen := must(s.store.ListTickets(s.Context(), store.Filter{Key: ranked, Live: true}))[0].In("duel")
	taken := *seen
	taken.State = domain.TicketAccepting
	s.commit(store.Batch{At: epoch, Changes: []store.Change{taken.After(seen)}})
	s.equal(must(s.store.SharedTickets(s.Context(), "")), store.SharedTickets{})
	s.equal(s.ticketIDs(store.Filter{Key: ranked, Live: true}), []string{"plain"})
	stored := must(s.store.ListTickets(s.Context(), store.Filter{Key: duel, Live: true}))
	s.equal(stored, []*store.Ticket{&taken})
	s.equal([]float64{*stored[0].Players[0].MMR, *stored[0].In("ranked").Players[0].MMR}, []float64{900, 1500.5})
}
