package search_test

import (
	"reflect"
	"testing"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

func TestNewEntryIsThatOfARegionWhichHasLearnedNothing(t *testing.T) {
	q := domain.DefaultQueue()
	ticket := &domain.Ticket{TicketRequest: domain.TicketRequest{Players: []domain.Player{{ID: "p", MMR: new(1500.0), PrimaryRole: "mid"}}}}
	got, want := search.NewEntry(q, ticket, 7, []float64{2}), new(search.Worth).Entry(q, ticket, 7, []search.Standing{{Protection: 2}})
	if !reflect.DeepEqual(got, want) || reflect.DeepEqual(got, search.NewEntry(q, ticket, 7, nil)) {
		t.Errorf("got %+v, want %+v, which differs from one with no protection", got, want)
	}
}
