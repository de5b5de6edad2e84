// Package build is the one constructor of line-ups. It seats the cheapest candidates first, keeps the rules on who
// plays and on each team, and backtracks while its steps last. It leaves the gaps between teams to the local search.
package build

import (
	"cmp"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

// A Builder is scratch memory, for one goroutine.
type Builder struct {
	shape *shape.Shape
	rules *rule.Set
	price *price.Price
	steps *pace.Steps

	draft *draft.Draft
	line
	// left counts the tickets of the line that have yet to be tried.
	left        shape.Sizes
	leftPlayers int
	// giveUpAt is the count of steps from which it no longer backtracks.
	giveUpAt int
	choices  []choice // a stack
	refusal  *rule.Terms
}

// New returns the builder of a queue.
func New(s *shape.Shape, rules *rule.Set, p *price.Price, steps *pace.Steps) *Builder {
	return &Builder{shape: s, rules: rules, price: p, steps: steps}
}

// A Result says how a build went.
type Result struct {
	// Impossible is set if it tried every way, and none has the players that were wanted. If it is
	// not set, the draft has them all, or as many as a greedy choice could seat when the steps ran out.
	Impossible bool
	// Refusal is the last rule that turned a ticket away.
	Refusal *rule.Terms
}

// Build fills a draft with candidates, given their net costs and the going price of each
// role. It backtracks for at most so many steps.
func (b *Builder) Build(d *draft.Draft, costs []float64, going price.Going, steps int) Result {
	b.draft = d
	b.refusal = nil
	b.choices = b.choices[:0]
	b.giveUpAt = b.steps.Spent() + steps
	b.arrange(costs, going)
	b.left, b.leftPlayers = shape.Sizes{}, 0
	for i := range d.Candidates {
		b.countLeft(i, 1)
	}
	b.steps.Spend(len(d.Candidates))
	if d.Want == b.shape.Seats {
		d.Market.Going = going.ByRole
	}
	filled := b.fill(0)
	impossible := !filled && !b.outOfSteps()
	if !filled && !impossible {
		b.fillGreedily()
	}
	clear(d.Market.Going[:])
	d.Commit()
	return Result{Impossible: impossible, Refusal: b.refusal}
}

func (b *Builder) countLeft(candidate, by int) {
	size := b.draft.Candidates[candidate].Size
	b.left[size] += int16(by)
	b.leftPlayers += by * int(size)
}

func (b *Builder) outOfSteps() bool { return b.steps.Spent() >= b.giveUpAt }

// fill tries each candidate from a place in the line on as the next to be seated, and reports whether it filled
// the draft. If not, it leaves the draft as it was.
func (b *Builder) fill(from int) bool {
	d := b.draft
	if d.Players == d.Want {
		return true
	}
	next := from
	for next < len(d.Candidates) && !b.outOfSteps() && b.mayFinish() {
		candidate := b.candidateAt(next)
		next++
		b.countLeft(candidate, -1)
		if b.seat(candidate, func() bool { return b.fill(next) }) {
			return true
		}
		if d.IsAnchor(candidate) {
			break
		}
	}
	for _, tried := range b.order[from:next] {
		b.countLeft(tried.candidate, 1)
	}
	return false
}

// fillGreedily seats whoever fits, in the order of the line, and never goes back.
func (b *Builder) fillGreedily() {
	d := b.draft
	for place := 0; place < len(d.Candidates) && d.Players < d.Want; place++ {
		candidate := b.candidateAt(place)
		if !b.seat(candidate, func() bool { return true }) && d.IsAnchor(candidate) {
			return
		}
	}
}

// seat tries a candidate in each team that may have it, until the rules allow that and the rest works out.
func (b *Builder) seat(candidate int, rest func() bool) bool {
	d := b.draft
	if d.Players+int(d.Candidates[candidate].Size) > d.Want {
		return false
	}
	stacked := len(b.choices)
	for _, c := range b.teamsFor(candidate) {
		mark := d.Mark()
		d.Add(candidate, c.team)
		if b.keepsRules(c.team) && b.keepsSizes() && rest() {
			return true
		}
		d.Undo(mark)
	}
	b.choices = b.choices[:stacked]
	return false
}

func (b *Builder) keepsRules(team int) bool {
	refusal := b.rules.Objection(b.draft, team)
	b.refusal = cmp.Or(refusal, b.refusal)
	return refusal == nil
}

// mayFinish reports whether the sizes of the tickets that are left may make up the line-up. A no is certain.
func (b *Builder) mayFinish() bool {
	d := b.draft
	enough := d.Players+b.leftPlayers >= d.Want
	if !enough || d.Want < b.shape.Seats {
		return enough
	}
	may, steps := b.shape.MayPack(d.Free, &b.left)
	b.steps.Spend(steps)
	return may
}

// keepsSizes reports whether the teams of a short match may yet have sizes with which it can start.
func (b *Builder) keepsSizes() bool {
	d := b.draft
	if d.Want == b.shape.Seats || d.Running {
		return true
	}
	b.steps.Spend(len(d.Seats))
	return b.shape.Owed(d.Free, d.WaitS()) <= d.Want-d.Players
}
