package search

import "github.com/muster/muster/domain"

// OpenSites returns the bits of the ticket's best site, and of those that are open to it after a wait if none is failing.
func (e *Entry) OpenSites(q *domain.Queue, waitS float64) uint64 {
	if e.more == nil || len(e.more.pings) == 0 {
		return 0
	}
	pings := e.more.pings
	most, n := min(q.MaxPing.After(waitS), pings[0].ms+q.ExtraPing.After(waitS)), 1
	for n < len(pings) && pings[n].ms <= most {
		n++
	}
	return uint64(setOf(pings[:n]))
}

// WaitS is the wait that the ticket's limits follow at a time. It is 0 before its newest player came.
func (e *Entry) WaitS(at int64) float64 { return e.waitS(max(at, e.since)) }
