package storetest

import (
	"time"

	"github.com/muster/muster/actors/internal/store"
)

func barredPlayersAreListed(s suite) {
	cooldown := store.Cooldown{PenalisedUntil: epoch.Add(time.Hour)}
	barred, inOne, served := claim(nil, "barred", "t1"), claim(nil, "in one", "t2"), claim(nil, "served", "t3")
	resting := seen("resting")
	barred.Cooldown, resting.Cooldown = cooldown, cooldown
	inOne.Keep(store.InQueue{Queue: "ranked", Cooldown: cooldown})
	served.PenalisedUntil = epoch.Add(-time.Second)
	listed := func(players ...*store.Player) []string {
		s.commit(store.Batch{Players: players})
		s.compact(store.Horizon{Players: epoch})
		return must(s.store.Barred(s.Context()))
	}
	s.equal(listed(barred, inOne, served, resting, claim(nil, "queued", "t4")), []string{"barred", "in one"})
	s.equal(listed(claim(barred, "barred", "")), []string{"in one"})
}
