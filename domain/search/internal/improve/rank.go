package improve

import (
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

const (
	// dealSteps is enough to score all 2.6 million splits of four teams of four.
	dealSteps = 1_000_000_000
	// seatingSteps is enough to try every seating of two teams of five who play any role.
	seatingSteps = 150_000_000
	// A larger lobby has so many steps to become legal, and so many for each stage after that: see BenchmarkBalance.
	repairSteps, stageSteps = 15_000_000, 4_000_000
)

// A ranker lists the best splits of a draft in which everyone must play.
type ranker struct {
	*Improver
	best   shortlist
	seater seater
	// exhaustive is set once it tries every seating of each split. For rolesBind see [Improver.Rank].
	exhaustive, rolesBind bool
	// nearest is the illegal split that broke least.
	nearest price.Score
}

// Rank returns up to so many splits of a draft that has all its players, the cheapest first by [price.Lobby]. Up to
// 16 seats they are the best there are. Without any, it returns a rule that stood in the way. RolesBind says that
// teams which break a hard rule in their cheapest roles may keep it in others.
func (m *Improver) Rank(d *draft.Draft, most int, rolesBind bool) ([]draft.Lineup, *rule.Terms) {
	m.draft = d
	r := &ranker{Improver: m, best: shortlist{most: most, twins: m.rules.Twins}, rolesBind: rolesBind}
	r.seater.ranker = r
	r.nearest.Breach = math.Inf(1)
	if m.shape.Seats <= exactSeats {
		r.rankAll()
	} else {
		r.rankNearby()
	}
	return r.best.lineups(), r.nearest.Broken
}

// offer scores the draft as it stands, and lists it if it is legal and cheap enough.
func (r *ranker) offer() price.Score {
	score := r.price.Score(r.draft, price.Lobby)
	switch {
	case score.Breach == 0 && r.best.admits(score.Net):
		r.steps.Spend(8 * r.draft.Players)
		r.best.add(r.draft, score.Net, func() draft.Lineup { return r.price.Lineup(r.draft, &score) })
	case score.Breach > 0 && score.Breach < r.nearest.Breach:
		r.nearest = score
	}
	return score
}

// rankAll deals every split. The teams of a short lobby are as even in size as its parties and the rules allow.
func (r *ranker) rankAll() {
	r.aimAt(price.Lobby)
	all := r.splitter.takeApart()
	r.splitter.fixed += r.leastAmongMany()
	r.splitter.judge = r
	choices := r.shape.SizesFor(r.draft.Players, r.draft.WaitS(), r.rules.Twins)
	r.steps.Grant(dealSteps)
	for _, equallyEven := range choices {
		r.exhaustive = false
		r.dealEach(equallyEven, all)
		if len(r.shape.RoleNames) > 1 {
			// The splits that are listed by now set a bar which few others need to be seated against.
			r.exhaustive = true
			left := r.steps.Left()
			r.steps.Grant(min(left, seatingSteps))
			before := r.steps.Spent()
			r.dealEach(equallyEven, all)
			r.steps.Grant(left - (r.steps.Spent() - before))
		}
		if len(r.best.splits) > 0 {
			return
		}
	}
}

func (r *ranker) dealEach(choices [][]int, all load) {
	for _, sizes := range choices {
		r.splitter.sizes = sizes
		r.score.Net = r.best.bar()
		r.splitter.dealAll(all)
	}
}

// leastAmongMany is the least that parties cost where three or more like teams cannot share them evenly.
func (r *ranker) leastAmongMany() float64 {
	teams := len(r.shape.Teams)
	allAlike := len(r.shape.Alike) == 1 && len(r.shape.Alike[0]) == teams
	if teams < 3 || !allAlike || r.draft.Players < r.shape.Seats {
		return 0
	}
	var parties shape.Sizes
	for _, c := range r.draft.Candidates {
		parties[c.Size]++
	}
	if slices.ContainsFunc(parties[2:], func(count int16) bool { return int(count)%teams != 0 }) {
		return r.price.Parties(1, 0)
	}
	return 0
}

// keep is told of each split that the splitter has seated. It leaves the bar that the next must beat as the score.
func (r *ranker) keep(draft.Mark) bool {
	cheapest := r.offer()
	if len(r.shape.RoleNames) > 1 && (cheapest.Breach == 0 || r.rolesBind) {
		r.seater.reseat(cheapest)
	}
	r.draft.Commit()
	r.score.Net = r.best.bar()
	return true
}

// rankNearby improves the draft as the search does, and then lists the splits that are one swap from it.
func (r *ranker) rankNearby() {
	score := r.Improve(r.draft, pace.Allowance{Find: repairSteps, Polish: stageSteps}, false).Score
	if score.Breach > 0 {
		r.nearest = score
		return
	}
	r.steps.Grant(stageSteps)
	for r.descend(price.Sides, r.swapper.tickets, r.alignLanes) {
		continue
	}
	r.steps.Grant(stageSteps)
	r.offer()
	r.swapper.group()
	groups := r.swapper.groups
	// Going by the distance between two groups spreads the swaps over all teams, should the steps run out.
	for apart := len(groups) / 2; apart > 0; apart-- {
		for i := 0; i < len(groups) && !r.steps.Out(); i++ {
			r.offerSwap(groups[i], groups[(i+apart)%len(groups)])
		}
	}
}

func (r *ranker) offerSwap(first, second []int) {
	d := r.draft
	if len(first) != len(second) || d.Seats[first[0]].Team == d.Seats[second[0]].Team {
		return
	}
	mark := d.Mark()
	for n := range first {
		d.Swap(first[n], second[n])
	}
	r.offer()
	d.Undo(mark)
}
