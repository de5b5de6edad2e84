package store

import (
	"maps"
	"time"
)

// expiring is a table of the memory store, whose ended records can be dropped oldest first.
type expiring[R any] struct {
	byID    map[string]*R
	ended   []ending
	dropped int
}

type ending struct {
	id string
	at int64 // Unix microseconds
}

func newExpiring[R any]() expiring[R] { return expiring[R]{byID: map[string]*R{}} }

// end starts a record's last stretch. It must be called at most once for each.
func (e *expiring[R]) end(id string, at time.Time) {
	e.ended = append(e.ended, ending{id, at.UnixMicro()})
}

func (e *expiring[R]) drop(id string) {
	delete(e.byID, id)
	e.dropped++
}

func (e *expiring[R]) compact(horizon time.Time) {
	for ; len(e.ended) > 0 && e.ended[0].at < horizon.UnixMicro(); e.ended = e.ended[1:] {
		e.drop(e.ended[0].id)
		e.ended[0] = ending{}
	}
	e.shrink()
}

// shrink gives memory back, which a map never does.
func (e *expiring[R]) shrink() {
	if e.dropped > 2*len(e.byID) {
		*e = expiring[R]{byID: maps.Collect(maps.All(e.byID)), ended: append([]ending(nil), e.ended...)}
	}
}
