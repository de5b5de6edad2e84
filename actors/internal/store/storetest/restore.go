package storetest

import (
	"errors"
	"fmt"
	"testing"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// RunRestore tests the cursors of restored stores. It starts from a place
// that has no store yet, and backup copies the store of one place to a new one.
func RunRestore(t *testing.T, place string, open func(place string) *store.Handle, backup func(place string) string) {
	created := 0
	serve := func(place string, events int, check func(suite)) (latest uint64) {
		kept := open(place)
		defer kept.Close()
		s := suite{t, store.Unwrap(kept)}
		for range events {
			created++
			next := ticket(fmt.Sprint(created), "kr", domain.TicketSearching)
			s.commit(store.Batch{At: epoch, Changes: []store.Change{next.After(nil)}})
		}
		check(s)
		_, latest, err := s.store.Cursors(t.Context())
		return must(latest, err)
	}
	original := func(s suite) { s.equal(s.store.RestoredAt().IsZero(), true) }
	serve(place, 5, original)
	first, second := backup(place), backup(place)
	if latest := serve(place, 5, original); latest != 10 {
		t.Errorf("after a restart, ten events end at %d", latest)
	}

	ofFirst := serve(first, 20, func(s suite) {
		s.wantExpired(6, 10, 25)
		s.equal(s.ticketsAfter(3)[:4], []string{"4", "5", "11", "12"})
		s.equal(len(s.ticketsAfter(5)), 20)
	})
	if latest := serve(first, 1, func(s suite) { s.wantExpired(10) }); latest != ofFirst+1 || latest >= 1<<53 {
		t.Errorf("after a restart at %d, the next event is %d", ofFirst, latest)
	}
	serve(second, 30, func(s suite) {
		s.wantExpired(10, ofFirst)
		must(0, s.store.Compact(t.Context(), store.Horizon{Events: epoch.Add(1000)}))
		s.wantExpired(10, ofFirst)
	})
}

func (s suite) wantExpired(cursors ...uint64) {
	s.Helper()
	for _, cursor := range cursors {
		if events, err := s.store.Events(s.Context(), cursor); !errors.Is(err, domain.ErrCursorExpired) {
			s.Errorf("after %d: got %d events and %v, want an expired cursor", cursor, len(events), err)
		}
	}
}

func (s suite) ticketsAfter(cursor uint64) (ids []string) {
	for {
		events := must(s.store.Events(s.Context(), cursor))
		if len(events) == 0 {
			return ids
		}
		for _, e := range events {
			ids = append(ids, e.Ticket.ID)
			cursor = e.Cursor
		}
	}
}
