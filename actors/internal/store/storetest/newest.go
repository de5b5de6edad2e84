package storetest

import (
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func theNewestMatchesComeFirst(s suite) {
	b := store.Batch{Players: []*store.Player{seen("ari")}}
	for id, hours := range map[string]time.Duration{"semi": 0, "m1": 1, "m2": 1, "final": 2} {
		m := match(id, domain.MatchReady)
		m.MatchedAt = epoch.Add(hours * time.Hour)
		m.Teams[0].Players[0].ID = "ari"
		b.Changes = append(b.Changes, m.After(nil))
	}
	s.commit(b)
	key := store.KeyOf(b.Changes[0].Match.Queue, b.Changes[0].Match.Region)
	for _, f := range []store.Filter{{}, {Key: key}, {Player: "ari"}, {State: "ready"}, {Since: epoch}} {
		s.equal(s.matchIDs(f), []string{"final", "m1", "m2", "semi"})
		f.Backward = true
		s.equal(s.matchIDs(f), []string{"final", "m2", "m1", "semi"})
		f.After, f.AfterFormed = "m2", epoch.Add(time.Hour)
		s.equal(s.matchIDs(f), []string{"m1", "semi"})
		f.After, f.AfterFormed = "expired", epoch.Add(90*time.Minute)
		f.Limit = 1
		s.equal(s.matchIDs(f), []string{"m2"})
	}
}
