// Package reach finds an anchor's candidates: the tickets of a batch that are inside its windows, are open
// to a site, and break no rule with it as a pair. A reach only widens with time. It builds no line-up.
package reach

import (
	"math"
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Batch is the tickets that a search looks at, at one moment.
type Batch struct {
	Now int64
	// Tickets is in [ticket.Compare] order.
	Tickets []*ticket.Entry
	// Below and Above are the MMR of the nearest tickets that were left out, or infinite.
	Below, Above float64
	// Absent has traits that no ticket of the whole queue has.
	Absent ticket.Traits
	// Failing names the sites that take no matches now.
	Failing []string
}

// A Pool is a batch, laid out flat and indexed. It is for one goroutine.
type Pool struct {
	Batch
	queue *domain.Queue
	rules *rule.Set
	price *price.Price
	// listsSites is set if it has sites, and they are not just any that tickets name.
	sited, listsSites bool

	slots []draft.Candidate
	// personal is set if some ticket is picky or sheltered.
	personal bool
	// pings has, in a queue with sites, each ticket's best ping and the highest that is open to it now.
	pings []pingRange
	lags  []float32 // by site and then by ticket: see filteredLag
	free  []uint64  // a bit for each ticket that no line-up has taken
	index

	reach Reach
}

type pingRange struct{ best, highest float64 }

// NewPool returns an empty pool.
func NewPool(q *domain.Queue, rules *rule.Set, p *price.Price) *Pool {
	sited := len(q.Sites) > 0
	return &Pool{
		queue: q, rules: rules, price: p, index: newIndex(rules.Len()),
		sited: sited, listsSites: sited && q.Sites[0] != domain.AnySite,
	}
}

// Load lays out a batch.
func (p *Pool) Load(b Batch) {
	p.Batch, p.personal = b, false
	p.slots = slices.Grow(p.slots[:0], len(b.Tickets))[:len(b.Tickets)]
	p.free = append(p.free[:0], make([]uint64, blocks(len(b.Tickets)))...)
	p.pings = p.pings[:0]
	for at, e := range b.Tickets {
		p.slots[at] = draft.CandidateOf(e, at, p.price.Credit(e, b.Now))
		p.personal = p.personal || e.Personal()
		p.mark(at, true)
		if p.sited {
			p.pings = append(p.pings, p.pingRange(e, b.Now))
		}
	}
	p.forget()
}

// Release lets go of the batch's tickets, and of the memory that a huge one took.
func (p *Pool) Release() {
	const hugeBatch = 1 << 14
	if cap(p.slots) > hugeBatch {
		*p = *NewPool(p.queue, p.rules, p.price)
	}
	clear(p.slots)
	clear(p.reach.Candidates[:cap(p.reach.Candidates)])
	p.Batch = Batch{}
}

// AllMeet reports whether no rule keeps any two of its tickets apart.
func (p *Pool) AllMeet() bool { return !p.personal && p.rules.AllMeet() }

// Take removes the ticket at a place from every later reach.
func (p *Pool) Take(at int) { p.mark(at, false) }

// Taken reports whether it has been.
func (p *Pool) Taken(at int) bool { return p.free[at/blockSize]>>(at%blockSize)&1 == 0 }

func (p *Pool) mark(at int, free bool) {
	if free {
		p.free[at/blockSize] |= 1 << (at % blockSize)
	} else {
		p.free[at/blockSize] &^= 1 << (at % blockSize)
	}
}

// pingRange leaves out the sites that are failing.
func (p *Pool) pingRange(e *ticket.Entry, at int64) pingRange {
	for _, ping := range e.Pings() {
		if !slices.Contains(p.Failing, ping.Name) {
			return pingRange{ping.MS, ticket.HighestPing(p.queue, ping.MS, e.WaitS(at))}
		}
	}
	return pingRange{math.Inf(1), math.Inf(-1)}
}

// HighestPing is the highest that is open to a ticket at a time.
func (p *Pool) HighestPing(e *ticket.Entry, at int64) float64 { return p.pingRange(e, at).highest }

var nowhere = []ticket.Ping{{}}

// OpenSites lists the sites that are open to a ticket at a time, best first. A queue without sites has the zero one.
func (p *Pool) OpenSites(e *ticket.Entry, at int64) []ticket.Ping {
	if !p.sited {
		return nowhere
	}
	open := ticket.Within(e.Pings(), p.HighestPing(e, at))
	if len(p.Failing) == 0 {
		return open
	}
	failing := func(ping ticket.Ping) bool { return slices.Contains(p.Failing, ping.Name) }
	return slices.DeleteFunc(slices.Clone(open), failing)
}

// Lag is what the latency of the ticket at a place is priced by, at a site and a time: see [draft.Candidate].
// It is infinite if the site is not open to it.
func (p *Pool) Lag(place int, site ticket.Site, at int64) float64 {
	if !p.sited {
		return p.slots[place].Lag
	}
	e := p.Tickets[place]
	pings := p.pings[place]
	if at != p.Now {
		pings = p.pingRange(e, at)
	}
	if ms := e.PingTo(site); ms <= pings.highest {
		return float64(float32(ms - pings.best)) // as filteredLag rounds it
	}
	return math.Inf(1)
}

// traitTable marks each ticket under its traits.
func (p *Pool) traitTable() *table {
	return p.traits.built(len(p.Tickets), func(t *table, at int) { t.setAll(at, uint64(p.Tickets[at].Traits)) })
}

// siteTable marks each ticket under the sites that are open to it now, and notes its lag at those.
func (p *Pool) siteTable() *table {
	tickets := len(p.Tickets)
	if !p.sites.ready && p.listsSites {
		p.lags = slices.Grow(p.lags[:0], tickets*len(p.queue.Sites))[:tickets*len(p.queue.Sites)]
	}
	return p.sites.built(tickets, func(t *table, at int) {
		for _, ping := range ticket.Within(p.Tickets[at].Pings(), p.pings[at].highest) {
			site := bits.TrailingZeros64(ping.Bit)
			t.set(at, rule.Key(site))
			if p.listsSites {
				p.lags[site*tickets+at] = float32(ping.MS - p.pings[at].best)
			}
		}
	})
}

// filteredLag is Lag for a ticket that the site's filter has let through. Where the queue lists
// its sites that filter is exact, and so the lag can be had without a search of the ticket's pings.
func (p *Pool) filteredLag(place int, site ticket.Site, at int64) float64 {
	if !p.listsSites || at != p.Now {
		return p.Lag(place, site, at)
	}
	return float64(p.lags[bits.TrailingZeros64(site.Bit)*len(p.Tickets)+place])
}

// ruleTable marks each ticket under the keys that it offers to one rule.
func (p *Pool) ruleTable(number int) *table {
	return p.byRule[number].built(len(p.Tickets), func(t *table, at int) {
		p.offered = p.rules.Offers(number, p.offered[:0], p.Tickets[at])
		for _, key := range p.offered {
			t.set(at, key)
		}
	})
}

func appendBits(keys []rule.Key, set uint64) []rule.Key {
	for ; set != 0; set &= set - 1 {
		keys = append(keys, rule.Key(bits.TrailingZeros64(set)))
	}
	return keys
}
