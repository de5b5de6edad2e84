package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/reach"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A turn is what became of an anchor on one tick. The zero turn is one that it sat out.
type turn struct {
	// lineup is nil unless it started one.
	lineup *Lineup
	// stuck is set if it may have one that it lacked the steps to find, and cut if a wider stripe may have one.
	stuck, cut bool
	// possible is set if counting did not rule a match out at every site.
	possible bool
	// lacks is what its sites lack for a full match. Deficit is the least credit that they surely lack
	// for any, or 0 if it did not see all of its reach.
	lacks   ticket.Traits
	deficit float64
}

// A prospect is a site whose candidates pass the bound.
type prospect struct {
	query   reach.Query
	deficit float64
}

// takeTurn looks for a line-up that an anchor's players can pay for. On its last call, it then looks for any at all.
func (p *pipeline) takeTurn(at int, a pace.Allowance) turn {
	t := turn{deficit: math.Inf(1)}
	query := p.query(at, a)
	p.trySites(query, a, &t)
	if t.lineup == nil && t.possible && p.budget.LastCall(p.pool.Tickets[at]) {
		query.LastCall = true
		p.trySites(query, a, &t)
	}
	return t
}

func (p *pipeline) query(at int, a pace.Allowance) reach.Query {
	return reach.Query{Anchor: at, At: p.pool.Now, Nearest: a.Nearest, Looks: a.Looks, Misses: a.Misses}
}

// trySites surveys the sites that are open to an anchor, best first, for as long as it may look.
// Then it builds at those that pass the bound, the most promising first.
func (p *pipeline) trySites(q reach.Query, a pace.Allowance, t *turn) {
	var s survey
	prospects := make([]prospect, 0, 8)
	for i, ping := range p.pool.OpenSites(p.pool.Tickets[q.Anchor], q.At) {
		if i > 0 && (q.Looks <= 0 || q.Misses <= 0 || t.cut) {
			t.deficit = 0
			break
		}
		q.Site = ping.Site
		s = p.survey(q)
		t.note(&s)
		if s.passes() {
			prospects = append(prospects, prospect{q, s.Deficit()})
		}
		q.Looks, q.Misses = s.Looks, s.Misses
	}
	slices.SortStableFunc(prospects, func(a, b prospect) int { return cmp.Compare(a.deficit, b.deficit) })
	a.Find /= max(1, min(len(prospects), 4))
	for _, v := range prospects {
		var missed int
		s, missed = p.complete(s, v.query)
		t.note(&s)
		before := p.steps.Worked()
		made := p.propose(&s, a, true)
		if made.legal && made.score.Paid() {
			t.lineup = new(p.start(&made.score))
			return
		}
		p.budget.Waste(p.steps.Worked() - before)
		p.budget.WasteMisses(missed)
		settled := made.legal || made.tooDear || made.impossible && s.Whole
		t.stuck = t.stuck || !settled
	}
}

// complete returns the survey to build from, given the latest. With a match in sight it is worth looking on
// past any number of misses, and much farther before that match starts short. It counts the misses of the latter.
func (p *pipeline) complete(s survey, q reach.Query) (_ survey, missed int) {
	if s.Site != q.Site || s.GaveUp {
		q.Misses = q.Looks
		s = p.survey(q)
	}
	if s.Exhausted(s.Lacks) {
		return s, 0
	}
	far := p.budget.Asked(p.pool.Tickets[q.Anchor])
	q.Looks, q.Misses = far.Looks, far.Misses
	s = p.survey(q)
	return s, q.Misses - s.Misses
}

func (t *turn) note(s *survey) {
	t.lacks |= s.Lacks
	t.possible = t.possible || s.possible()
	sawAll := s.Whole || s.Lacks != 0 && !s.GaveUp
	if sawAll {
		t.cut = t.cut || s.Cut
		t.deficit = min(t.deficit, s.Deficit())
	} else {
		t.deficit = 0 // it had plenty to choose from, or to look through
	}
}

// propose leaves in the draft the best legal line-up that it finds among a survey's candidates.
//
// A short match is never preferred. Once the candidates could pay for one, the largest line-up starts, whatever
// its own price. With mustPay it looks for no line-up that they could not start.
func (p *pipeline) propose(s *survey, a pace.Allowance, mustPay bool) attempt {
	s.favourParties()
	mayBeShort := !math.IsInf(s.Short, 1)
	due := s.Short <= 0 || s.LastCall
	// Where no schedule says how long to hold out for a full match, one that is on hand is worth paying for.
	waived := s.LastCall || due && p.shape.Fewest(0) == p.shape.Seats
	made := attempt{impossible: true, blockedBy: s.Unsupplied}
	if s.Lacks == 0 {
		made = p.build(s, p.shape.Seats, a, mustPay && !waived)
	}
	fullOnHand := made.legal || made.tooDear
	wantsShort := mayBeShort && (due || !mustPay)
	if !fullOnHand && wantsShort && !p.holdsOut(s) {
		short := p.buildShort(s, a)
		short.impossible = short.impossible && made.impossible
		short.blockedBy = cmp.Or(short.blockedBy, made.blockedBy)
		made, waived = short, due
	}
	if made.legal && waived {
		made.score.Credit = max(made.score.Credit, made.score.Price())
	}
	return made
}

func (p *pipeline) build(s *survey, want int, a pace.Allowance, mustPay bool) attempt {
	p.draft.Reset(draft.Terms{Candidates: s.Candidates, Site: s.Site, Now: s.At, Want: want, LastCall: s.LastCall})
	return p.fill(s.Costs, s.Going, a, mustPay)
}

// start takes the draft's tickets out of the pool, and returns their line-up.
func (p *pipeline) start(score *price.Score) Lineup {
	for i := range p.draft.Seats {
		if seat := &p.draft.Seats[i]; seat.MayMove() {
			p.pool.Take(int(p.draft.Candidates[seat.Candidate].Place))
		}
	}
	if !p.draft.Running {
		p.rules.Orient(p.draft)
	}
	return p.price.Lineup(p.draft, score)
}
