package storetest

import (
	"errors"

	"github.com/muster/muster/actors/internal/store"
)

func deliveriesHaveRevisions(s suite) {
	stored := func() *store.Delivery { return must(s.store.Delivery(s.Context(), "backend")) }
	refused := func(d store.Delivery) bool { return errors.Is(s.store.SaveDelivery(s.Context(), d), store.ErrConflict) }
	first := store.Delivery{Receiver: "backend", Revision: 1, Holder: "a"}
	second := store.Delivery{
		Receiver: "backend", Revision: 2, Holder: "b", Cursor: 1 << 51, Through: 1<<51 + 9, WaitingSince: epoch, Failures: 3,
	}
	s.equal(refused(second), true)
	s.equal(stored() == nil, true)
	for _, d := range []store.Delivery{first, second} {
		must(0, s.store.SaveDelivery(s.Context(), d))
		s.equal(stored(), &d)
		s.equal(refused(d), true)
	}
	s.equal(refused(first), true)
	s.equal(must(s.store.Delivery(s.Context(), "another")) == nil, true)
}
