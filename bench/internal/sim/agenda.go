package sim

import (
	"iter"
	"slices"
	"sort"
	"time"
)

// An agenda holds things until their time. Those of one moment keep their order.
type agenda[T any] struct{ entries []appointment[T] }

type appointment[T any] struct {
	at    time.Time
	thing T
}

func (a *agenda[T]) add(at time.Time, thing T) {
	i := sort.Search(len(a.entries), func(i int) bool { return a.entries[i].at.After(at) })
	a.entries = slices.Insert(a.entries, i, appointment[T]{at, thing})
}

// due takes out what is due by a time, earliest first.
func (a *agenda[T]) due(by time.Time) iter.Seq2[time.Time, T] {
	return func(yield func(time.Time, T) bool) {
		for len(a.entries) > 0 && !a.entries[0].at.After(by) {
			next := a.entries[0]
			a.entries = a.entries[1:]
			if !yield(next.at, next.thing) {
				return
			}
		}
	}
}
