// Package explain says why a ticket waits, from a record of its turn. It names no player, and searches for nothing.
package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/bound"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/reach"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Record is what each step found on an anchor's turn.
type Record struct {
	// Anchor is its place in the pool.
	Anchor int
	// Candidates is empty if no site is open to it.
	Candidates []draft.Candidate
	Bound      bound.Verdict
	// GaveUp is set if there may be more candidates than it had the time to find.
	GaveUp bool
	// Best is a legal line-up, if one was found. Otherwise BlockedBy may be a rule that stood in the way.
	Best      *draft.Lineup
	BlockedBy *rule.Terms
	// Brief is set if the budget allowed only a short look, and no try at a line-up.
	Brief bool
	// Provisional is the team that the narrowing search has for it.
	Provisional *domain.Candidate
}

// An Explainer words the records of one pool's anchors.
type Explainer struct {
	queue *domain.Queue
	shape *shape.Shape
	rules *rule.Set
	pool  *reach.Pool
}

// New returns the explainer of a pool.
func New(q *domain.Queue, s *shape.Shape, rules *rule.Set, pool *reach.Pool) *Explainer {
	return &Explainer{q, s, rules, pool}
}

const partySizes = "The parties near this rating do not add up to full teams; " +
	"a party of another size or a solo player is missing."

// Explain words a record.
func (x *Explainer) Explain(r *Record) domain.Explanation {
	anchor, now := x.pool.Tickets[r.Anchor], x.pool.Now
	w := anchor.Windows(x.queue, now)
	e := domain.Explanation{
		WaitS: ticket.Seconds(now - anchor.QueuedAt), MMRWindow: w.MMRWidth, UnfilledSeats: []string{},
		Needed: x.shape.Fewest(anchor.WaitS(now)), Sites: x.sites(anchor),
	}
	if len(x.queue.Sites) == 0 {
		e.LatencyWindow = w.LatencyWidth
	}
	if len(r.Candidates) == 0 {
		e.Reason, e.Summary = domain.ReasonNoSite, "No server with a low enough ping is taking matches yet."
		return e
	}
	var census bound.Census
	census.Take(x.shape, r.Candidates)
	for _, role := range census.Unfilled() {
		if name := x.shape.RoleNames[role]; name != "" {
			e.UnfilledSeats = append(e.UnfilledSeats, name)
		}
	}
	x.summarise(r, &e)
	x.blame(r, &e)
	x.noteFailures(&e)
	return e
}

// noteFailures tells of the rules that could not be asked since the last explanation.
func (x *Explainer) noteFailures(e *domain.Explanation) {
	for _, f := range x.rules.TakeFailures() {
		e.Failures = append(e.Failures, domain.RuleFailure{Rule: f.Rule, Error: f.Err.Error()})
	}
	if len(e.Failures) > 0 {
		e.Summary += fmt.Sprintf(" A rule fails with an error for some players (%s).", e.Failures[0].Rule)
	}
}

// summarise gives the first thing that a ticket lacks.
func (x *Explainer) summarise(r *Record, e *domain.Explanation) {
	roles := strings.Join(slices.Compact(slices.Clone(e.UnfilledSeats)), " or ")
	mustBeFull := e.Needed == x.shape.Seats
	needsPicks := !x.queue.Autofill || x.queue.Search == domain.SearchNarrowing
	switch {
	case r.Bound.Players < e.Needed && r.GaveUp:
		e.Reason, e.Summary = domain.ReasonTooFewPlayers, "Few of the players near this rating can play with this ticket."
	case r.Bound.Players < e.Needed:
		e.Reason = domain.ReasonTooFewPlayers
		e.Summary = fmt.Sprintf("Few players near this rating and %s are searching: %d of the %d needed.",
			x.place(), r.Bound.Players, e.Needed)
	case mustBeFull && r.Bound.LacksSizes():
		e.Reason, e.Summary = domain.ReasonPartySizes, partySizes
	case mustBeFull && roles != "" && needsPicks:
		e.Reason = domain.ReasonMissingRoles
		e.Summary = fmt.Sprintf("Too few players near this rating want to play %s.", roles)
	case r.Provisional != nil:
		e.Reason, e.Best = domain.ReasonNoFairMatch, r.Provisional
		e.Summary = "A team is on hand, but its ratings are far apart, so the search goes on for a closer one."
	case x.queue.Search != domain.SearchCredit:
		e.Reason, e.Summary = domain.ReasonNoFairMatch, "There are enough players, but those who have waited longer go first."
	case r.Best != nil:
		lacks := max(0, r.Best.Cost.Price()-r.Best.Cost.Credit, min(r.Bound.Deficit(), price.MaxCredit))
		e.Best = &domain.Candidate{Tickets: r.Best.TicketIDs(), Cost: r.Best.Cost, Lacks: lacks}
		e.Reason, e.Summary = domain.ReasonNoFairMatch, flaw(e.Best, roles)
	case r.BlockedBy != nil && r.BlockedBy.Reason == "":
		x.nameRule(r, e)
	case r.Brief && !math.IsInf(r.Bound.Deficit(), 1):
		e.Reason, e.Summary = domain.ReasonNoFairMatch, "There are enough players, but they make no fair match yet."
	case !mustBeFull && (roles == "" || !needsPicks):
		e.Reason = domain.ReasonTooFewPlayers
		e.Summary = "Too few players near this rating are searching for a full match, and more may soon be found."
	case needsPicks && len(x.shape.RoleNames) > 1:
		e.Reason = domain.ReasonMissingRoles
		e.Summary = "The players and parties near this rating cannot all play roles that they picked."
	default:
		e.Reason, e.Summary = domain.ReasonPartySizes, partySizes
	}
}

func (x *Explainer) place() string {
	if len(x.queue.Sites) > 0 {
		return "these servers"
	}
	return "ping"
}

func (x *Explainer) nameRule(r *Record, e *domain.Explanation) {
	e.Rule, e.Reason = r.BlockedBy.Name, domain.ReasonBlockedByRule
	if r.BlockedBy.Scope == rule.Sides {
		e.Reason = domain.ReasonNoFairMatch
	}
	e.Summary = "There are enough players, but every line-up so far breaks " + x.describe(r.BlockedBy, r.Anchor)
}

// describe names a rule, and says when it gives way for an anchor, if it does.
func (x *Explainer) describe(terms *rule.Terms, anchor int) string {
	text := fmt.Sprintf("the rule that %s (%s).", terms.About, terms.Name)
	waitS := x.pool.Tickets[anchor].WaitS(x.pool.Now)
	switch atS, relaxes := terms.RelaxesAt(waitS); {
	case !relaxes:
		return text
	case atS-waitS <= 1:
		return text + " It eases with every second of waiting."
	default:
		return text + fmt.Sprintf(" It eases in %.0f seconds.", atS-waitS)
	}
}

// flaw names the dearest part of a line-up's price.
func flaw(best *domain.Candidate, roles string) string {
	if best.Lacks == 0 {
		return "A fair match is on hand, and starts in a moment unless others who have waited longer take its players."
	}
	type part struct {
		cost float64
		text string
	}
	cost := best.Cost
	worst := slices.MaxFunc([]part{
		{cost.MMR, "Few players near this rating are searching"},
		{cost.Latency, "Few players near this rating have a similar connection"},
		{cost.Roles, "Too few players near this rating want to play " + cmp.Or(roles, "the roles that are left")},
		{cost.Parties, "The parties on hand cannot be shared evenly between the teams"},
		{cost.TeamGap + cost.Lanes, "The players on hand would make uneven teams"},
		{cost.Constraints, "The players on hand differ in what they would like"},
		{cost.OpenSeats, "Too few players are searching to fill every seat"},
	}, func(a, b part) int { return cmp.Compare(a.cost, b.cost) })
	return worst.text + ", so the search is holding out for a better match."
}

func (x *Explainer) sites(e *ticket.Entry) (sites []domain.SiteReach) {
	waitS := e.WaitS(x.pool.Now)
	for _, ping := range e.Pings() {
		site := domain.SiteReach{Site: ping.Name, PingMS: ping.MS, Failing: slices.Contains(x.pool.Failing, ping.Name)}
		site.Open = !site.Failing && ping.MS <= x.pool.HighestPing(e, x.pool.Now)
		if !site.Open && !site.Failing {
			opens := func(waitS float64) bool { return ping.MS <= x.pool.HighestPing(e, e.Since+int64(waitS*1e9)) }
			if atS := rule.FirstSecond(waitS, opens); !math.IsInf(atS, 1) {
				site.OpensInS = math.Ceil(atS - waitS)
			}
		}
		sites = append(sites, site)
	}
	return sites
}
