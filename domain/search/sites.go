package search

import (
	"cmp"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// A siteSet has a bit for each site. Where a queue takes any name, sites may share one.
type siteSet uint64

// A ping is a ticket's to one site: its worst player's. The zero ping stands for the one place of a queue without sites.
type ping struct {
	site string
	bit  siteSet
	ms   float64
}

var nowhere = []ping{{}}

// SiteBit is the bit of a site in the sets of [Entry.Sites] and [Sleeper].
func SiteBit(q *domain.Queue, site string) uint64 {
	if i := slices.Index(q.Sites, site); i >= 0 {
		return 1 << (i % 64)
	}
	return 1 << (crc32.ChecksumIEEE([]byte(site)) % 64)
}

// Sites returns the ticket's best site, and the bits of all that may ever open to it. Without sites they are "" and 0.
func (e *Entry) Sites() (best string, all uint64) {
	if e.more == nil || len(e.more.pings) == 0 {
		return "", 0
	}
	return e.more.pings[0].site, uint64(e.more.sites)
}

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

func (g *game) notePings(e *Entry) {
	most := g.queue.MaxPing.Final()
	for site := range e.Ticket.Players[0].Pings {
		if ms, shared := e.Ticket.Ping(site); shared && ms <= most {
			p := ping{site, siteSet(SiteBit(g.queue, site)), ms}
			e.more.pings, e.more.sites = append(e.more.pings, p), e.more.sites|p.bit
		}
	}
	slices.SortFunc(e.more.pings, func(a, b ping) int { return cmp.Or(cmp.Compare(a.ms, b.ms), strings.Compare(a.site, b.site)) })
}

// bestPing leaves out the sites that are failing.
func (j *judge) bestPing(e *Entry) float64 {
	for _, p := range e.more.pings {
		if len(j.failing) == 0 || !slices.Contains(j.failing, p.site) {
			return p.ms
		}
	}
	return math.Inf(1)
}

// allowance is the highest ping that is open to a ticket at a time.
func (j *judge) allowance(e *Entry, at int64) float64 {
	return min(j.queue.MaxPing.After(e.waitS(at)), j.bestPing(e)+j.queue.ExtraPing.After(e.waitS(at)))
}

// openSites lists the sites that are open to a ticket at a time, best first.
func (j *judge) openSites(e *Entry, at int64) []ping {
	if !j.sited {
		return nowhere
	}
	open, most := e.more.pings, j.allowance(e, at)
	for len(open) > 0 && open[len(open)-1].ms > most {
		open = open[:len(open)-1]
	}
	if len(j.failing) > 0 {
		open = slices.DeleteFunc(slices.Clone(open), func(p ping) bool { return slices.Contains(j.failing, p.site) })
	}
	return open
}

func setOf(pings []ping) (sites siteSet) {
	for _, p := range pings {
		sites |= p.bit
	}
	return sites
}

// pingTo is infinite for a site that the ticket lacks.
func (e *Entry) pingTo(site *ping) float64 {
	for i := range e.more.pings {
		if p := &e.more.pings[i]; p.bit == site.bit && p.site == site.site {
			return p.ms
		}
	}
	return math.Inf(1)
}
