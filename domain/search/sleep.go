package search

import (
	"math"

	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// margin is by how much the bound must fail to prove that it failed earlier too, whatever the rounding.
const margin = tagged.Rounding

// A Sleeper is an anchor that provably builds no line-up up to and including Until, unless
// a ticket with one of Wants arrives within the two half-widths. No departure can help it.
type Sleeper struct {
	Anchor       *Entry
	Until        int64
	MMR, Latency float64
	Wants        Traits
	// Sites has the bits of those that open to it by then and those that are failing, or is 0 in a queue without sites.
	Sites uint64
	// missing is how many players must arrive before that can matter.
	missing int
}

// Wakes counts an arrival inside the two half-widths, and reports whether those so far may have changed its answer.
func (s *Sleeper) Wakes(by *Entry) bool {
	_, sites := by.Sites()
	if by.Traits&s.Wants == 0 || s.Sites != 0 && s.Sites&sites == 0 {
		return false
	}
	s.missing -= by.Size()
	return s.missing <= 0
}

// settle decides what becomes of an anchor that started no line-up.
//
// It may sleep until a later time if, with the reach and the credits of that time, each of its sites fails the
// bound. Every earlier turn would see only some of those candidates, with less credit, and so fail it too.
func (p *pipeline) settle(at int, t *turn, out *Outcome) {
	anchor, now := p.pool.Tickets[at], p.pool.Now
	nobodyHelps := t.lacks != 0 && t.lacks&^p.pool.Absent == 0 && len(p.shape.Minimums) == 0
	switch {
	case nobodyHelps && math.IsInf(t.deficit, 1):
		out.Sleepers = append(out.Sleepers, p.sleeper(anchor, anchor.TimeoutAt, Never, t.lacks))
		return
	case t.cut:
		out.Cut = append(out.Cut, anchor)
		return
	}
	until := min(pace.Horizon(p.queue, anchor, now), p.budget.LastCallAt(anchor)-1)
	// A proof costs as much as a turn, so it is tried only where it may well work.
	gain := p.price.Credit(anchor, until) - p.price.Credit(anchor, now)
	farFromPaying := t.deficit > max(0, float64(2*p.shape.Seats)*gain)
	if farFromPaying && until > now {
		if sleeper, ok := p.proveSleep(at, until); ok {
			out.Sleepers = append(out.Sleepers, sleeper)
			return
		}
	}
	out.Restless = append(out.Restless, anchor)
}

func (p *pipeline) proveSleep(at int, until int64) (_ Sleeper, ok bool) {
	anchor := p.pool.Tickets[at]
	allowance, allowed := p.budget.ForProof(anchor)
	if !allowed {
		return Sleeper{}, false
	}
	q := p.query(at, allowance)
	q.At = until
	var wants Traits
	missing := math.MaxInt
	for _, ping := range p.pool.OpenSites(anchor, until) {
		q.Site = ping.Site
		s := p.survey(q)
		q.Looks = s.Looks
		switch {
		case s.Lacks != 0 && s.Fewest == p.shape.Seats && s.Exhausted(s.Lacks):
			wants |= s.Lacks
		case s.Deficit() > margin && s.Exhausted(ticket.AnyTrait):
			wants = ticket.AnyTrait
		default:
			return Sleeper{}, false
		}
		if s.Exhausted(ticket.AnyTrait) && s.Fewest-s.Players > 1 {
			missing, wants = min(missing, s.Fewest-s.Players), ticket.AnyTrait
		} else {
			missing = 1
		}
	}
	sleeper := p.sleeper(anchor, until, until, wants)
	sleeper.missing = missing
	return sleeper, true
}

// sleeper has the anchor's reach at one time, and sleeps until another.
func (p *pipeline) sleeper(anchor *Entry, reachAt, until int64, wants Traits) Sleeper {
	w := anchor.Windows(p.queue, reachAt)
	s := Sleeper{Anchor: anchor, Until: until, MMR: w.MMRWidth + margin, Latency: w.LatencyWidth + margin, Wants: wants}
	if pings := anchor.Pings(); len(pings) > 0 {
		s.Sites = pings[0].Bit | ticket.Bits(p.pool.OpenSites(anchor, reachAt))
		for _, site := range p.pool.Failing { // a ticket whose best site is failing goes farther than its pings say
			s.Sites |= SiteBit(p.queue, site)
		}
	}
	return s
}
