package storetest

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

func lastVersionsAreKept(s suite) {
	const latest = store.KeptVersions + 2
	var want []domain.RulesVersion
	for version := 1; version <= latest; version++ {
		at := epoch.Add(time.Duration(version) * time.Minute)
		s.commit(store.Batch{At: at, Rules: &store.Rules{Version: version, Text: fmt.Append(nil, "text ", version)}})
		want = append([]domain.RulesVersion{{Version: version, At: at}}, want...)
	}
	stale := &store.Batch{Rules: &store.Rules{Version: latest, Text: []byte("stale")}}
	s.equal(errors.Is(s.store.Commit(s.Context(), stale), store.ErrConflict), true)
	s.equal(must(s.store.RulesVersions(s.Context())), want[:store.KeptVersions])
	for version, text := range map[int]string{2: "", 3: "text 3", latest: "text 102", latest + 1: ""} {
		s.equal(string(must(s.store.RulesText(s.Context(), version))), text)
	}
}

// Created returns sums that count so many tickets, some hours into 2026.
func Created(tickets int64, hour int, queue, region string) sums.Part {
	key := sums.Key{Hour: epoch.Add(time.Duration(hour) * time.Hour), Queue: queue, Region: region, RulesVersion: 1}
	return sums.Part{Key: key, Sums: (&sums.Sums{sums.Tickets: tickets}).Pack()}
}

var allYear = sums.Filter{Since: epoch, Until: epoch.AddDate(1, 0, 0)}

func (s suite) created(f sums.Filter) int64 {
	var total sums.Sums
	if err := s.store.Sums(s.Context(), f, func(p sums.Part) { total.Add(p.Sums) }); err != nil {
		s.Error(err)
	}
	return total[sums.Tickets]
}

func sumsFollowCommits(s suite) {
	first := store.Batch{
		At: epoch, Changes: []store.Change{ticket("t", "kr", domain.TicketSearching).After(nil)},
		Sums: []sums.Part{Created(1, 0, "duel", "KR"), Created(10, 1, "duel", "JP"), Created(100, 2, "ranked", "KR")},
	}
	s.commit(first)
	s.equal(errors.Is(s.store.Commit(s.Context(), &first), store.ErrConflict), true)
	for range 2 { // before a compaction, and after
		s.equal(s.created(allYear), int64(111))
		s.equal(s.created(sums.Filter{Queue: "duel", Since: epoch, Until: allYear.Until}), int64(11))
		s.equal(s.created(sums.Filter{Region: "KR", Since: epoch, Until: allYear.Until}), int64(101))
		s.equal(s.created(sums.Filter{Since: epoch.Add(time.Hour), Until: epoch.Add(2 * time.Hour)}), int64(10))
		s.compact(store.Horizon{Sums: epoch})
	}
	s.commit(store.Batch{Sums: []sums.Part{Created(-10, 1, "duel", "JP"), Created(1000, 2, "ranked", "KR")}})
	s.equal(s.created(allYear), int64(1101))
	s.compact(store.Horizon{Sums: epoch.Add(time.Hour)})
	s.equal(s.created(allYear), int64(1100))
}

func sumsAreExactBesideCompactions(s suite) {
	const commits = 100
	var done atomic.Bool
	var others sync.WaitGroup
	for range 2 {
		others.Go(func() {
			for !done.Load() {
				if err := s.store.Compact(s.Context(), store.Horizon{}); err != nil {
					s.Error(err)
				}
			}
		})
	}
	defer others.Wait()
	defer done.Store(true)
	for i := range commits {
		s.commit(store.Batch{Sums: []sums.Part{Created(1, i%3, "duel", "KR")}})
		s.equal(s.created(allYear), int64(i+1))
	}
}
