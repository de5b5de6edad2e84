package search

import (
	"cmp"
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/bound"
	"github.com/muster/muster/domain/search/internal/build"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/improve"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/reach"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

// A pipeline joins the steps for one queue. The search, backfill and explanations all run through it.
type pipeline struct {
	queue *domain.Queue
	shape *shape.Shape
	rules *rule.Set
	price *price.Price

	budget *pace.Budget
	steps  *pace.Steps

	pool     *reach.Pool
	bound    *bound.Bound
	builder  *build.Builder
	improver *improve.Improver
	draft    *draft.Draft
}

// newPipeline holds line-ups to a queue's rules, and to any more that it is given.
func newPipeline(q *domain.Queue, more ...rule.Rule) *pipeline {
	s, steps := shape.New(q), new(pace.Steps)
	rules := rule.NewSet(q, s, append(rule.Of(q, s), more...), steps)
	prices := price.New(q, s, rules, steps)
	return &pipeline{
		queue: q, shape: s, rules: rules, price: prices, budget: pace.New(q, s.Seats), steps: steps,
		pool: reach.NewPool(q, rules, prices), bound: bound.New(q, s, rules, prices),
		builder: build.New(s, rules, prices, steps), improver: improve.New(s, rules, prices, steps),
		draft: draft.New(q, s, prices.Roles, steps),
	}
}

func (p *pipeline) load(b Batch) {
	p.pool.Load(b.forReach())
	p.budget.Open(b.Now, len(b.Tickets)+b.Omitted)
}

// A survey is an anchor's candidates, and what the bound says of them. It holds until the next.
type survey struct {
	*reach.Reach
	bound.Verdict
}

// possible reports whether counting leaves room for a match, at some price.
func (s *survey) possible() bool { return !math.IsInf(s.Deficit(), 1) }

// passes reports whether a line-up is worth building.
func (s *survey) passes() bool { return min(s.Likely, s.Short) <= 0 || s.LastCall && s.possible() }

// survey gathers the nearest candidates, and then farther ones for as long as those lack something.
func (p *pipeline) survey(q reach.Query) survey {
	r := p.pool.Gather(q)
	if q.At == p.pool.Now { // a proof of sleep must count everyone at their least
		passOverParties(r)
	}
	for {
		v := p.bound.Of(r.Candidates, q.At)
		cut := r.Cut
		var found bool
		if v.Unsupplied != nil {
			found = r.Blindly()
		} else {
			found = r.Further(cmp.Or(v.Lacks, v.Scarce), p.shape.Seats)
		}
		if v.Lacks == 0 {
			r.Cut = cut // sparing somebody an autofill is not worth a wider stripe
		}
		if !found {
			return survey{r, v}
		}
	}
}

// An attempt is how it went to make a line-up of some size. One that is legal is left in the draft.
type attempt struct {
	legal bool
	score price.Score
	// tooDear is set if it was given up because its players clearly cannot pay.
	tooDear bool
	// impossible is set if there is certainly none, and greedy is how many players the constructor could seat.
	impossible bool
	greedy     int
	// blockedBy is a rule that stood in the way.
	blockedBy *rule.Terms
}

// fill builds the draft up to the players that it wants, and improves it.
func (p *pipeline) fill(costs []float64, going price.Going, a pace.Allowance, mustPay bool) attempt {
	const backtrackShare = 4 // the constructor gets one part in so many of the steps, and repair the rest
	built := p.builder.Build(p.draft, costs, going, a.Find/backtrackShare)
	if built.Impossible || p.draft.Players == 0 {
		return attempt{impossible: built.Impossible, blockedBy: built.Refusal}
	}
	greedy := p.draft.Players
	improved := p.improver.Improve(p.draft, a, mustPay)
	return attempt{
		legal: improved.Breach == 0 && !improved.Abandoned, tooDear: improved.Abandoned, score: improved.Score,
		greedy: greedy, blockedBy: cmp.Or(improved.Broken, built.Refusal),
	}
}

// patientSizes is how many sizes of line-up may run out of steps before the next are tried by ever longer strides.
const patientSizes = 8

// largest tries sizes of line-up from the most players down to the fewest, until one is legal.
// Each gets what the last left of the allowance, or half of it if that is more.
func (p *pipeline) largest(most, fewest int, a pace.Allowance, try func(want int, a pace.Allowance) attempt) attempt {
	result, stuck := attempt{impossible: true}, 0
	for want := most; want >= fewest; want-- {
		before := p.steps.Spent()
		tried := try(want, a)
		if tried.legal {
			return tried
		}
		result.blockedBy = cmp.Or(tried.blockedBy, result.blockedBy)
		spent := p.steps.Spent() - before
		a.Find = max(a.Find/2, a.Find-spent)
		a.Polish = max(a.Polish/2, a.Polish-spent)
		if tried.impossible {
			continue
		}
		result.impossible = false
		stuck++
		stride := 1 << max(0, stuck-patientSizes)
		next := min(want-stride, tried.greedy)
		want = min(want, max(next, fewest)+1)
	}
	return result
}
