package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// Explain says why each anchor of a batch has no match. It leaves the counts
// of tickets in and out of reach to [CountReach], which costs a pass over the queue.
func Explain(q *domain.Queue, b Batch) []domain.Explanation {
	c, byAnchor := newCredit(q), make(map[*Entry]domain.Explanation, len(b.Anchors))
	for pool := range c.pools(b) {
		c.load(pool)
		for _, at := range pool.Anchors {
			byAnchor[pool.Tickets[at]] = c.explain(at, b)
		}
	}
	all := make([]domain.Explanation, len(b.Anchors))
	for i, at := range b.Anchors {
		all[i] = byAnchor[b.Tickets[at]]
	}
	return all
}

func (c *credit) explain(at int, b Batch) domain.Explanation {
	anchor := c.slots[at].entry
	w := windowsOf(c.queue, anchor, c.now)
	e := domain.Explanation{
		WaitS: seconds(c.now - anchor.QueuedAt), MMRWindow: w.mmrWidth, UnfilledSeats: []string{},
		Needed: c.fewest(anchor.waitS(c.now)), Sites: c.explainSites(anchor),
	}
	if !c.sited {
		e.LatencyWindow = w.latencyWidth
	}
	if !c.surveyBestSite(at) {
		e.Reason, e.Summary = domain.ReasonNoSite, "No server with a low enough ping is taking matches yet."
		return e
	}
	count := *c.census()
	if names := c.roleNames; names[0] != "" {
		for _, role := range count.unfilled(&c.shape) {
			if names[role] != "" {
				e.UnfilledSeats = append(e.UnfilledSeats, names[role])
			}
		}
	}
	roles, full := strings.Join(slices.Compact(slices.Clone(e.UnfilledSeats)), " or "), e.Needed == c.total
	switch players := count.sizes.players() + anchor.Size(); {
	case players < e.Needed:
		e.Reason = domain.ReasonTooFewPlayers
		e.Summary = fmt.Sprintf("Few players near this rating%s are searching: %d of the %d needed.", c.alsoNear(), players, e.Needed)
	case full && !c.packs(&count.sizes, anchor.Size()):
		e.Reason, e.Summary = domain.ReasonPartySizes, partySizes
	case full && roles != "" && (!c.queue.Autofill || c.queue.Search == domain.SearchNarrowing):
		e.Reason, e.Summary = domain.ReasonMissingRoles, fmt.Sprintf("Too few players near this rating want to play %s.", roles)
	default:
		c.explainBest(&e, b.Memo, roles)
	}
	c.blameRules(&e, b.Tickets)
	return e
}

const partySizes = "The parties near this rating do not add up to full teams; a party of another size or a solo player is missing."

func (c *credit) alsoNear() string {
	if c.sited {
		return " and these servers"
	}
	return " and ping"
}

// surveyBestSite leaves the survey of the open site that is nearest to a match, and reports whether there is one.
func (c *credit) surveyBestSite(at int) bool {
	sites := c.openSites(c.slots[at].entry, c.now)
	best, least, most := 0, math.Inf(1), 0
	for i := 0; i < len(sites) && len(sites) > 1; i++ {
		if deficit, players := c.deficit(c.survey(at, sites[i], false)), c.inReach(); deficit < least || deficit == least && players > most {
			best, least, most = i, deficit, players
		}
	}
	if len(sites) > 0 {
		c.survey(at, sites[best], false)
	}
	return len(sites) > 0
}

func (c *credit) explainBest(e *domain.Explanation, memo Memo, roles string) {
	e.Reason = domain.ReasonNoFairMatch
	if c.queue.Search == domain.SearchNarrowing && memo.team.Anchor == c.anchor {
		e.Best = &domain.Candidate{Tickets: memo.team.ids(), Lacks: memo.spread - c.queue.Narrowing.Goal}
		e.Summary = "A team is on hand, but its ratings are far apart, so the search goes on for a closer one."
		return
	} else if !Local(c.queue) {
		e.Summary = "There are enough players, but those who have waited longer go first."
		return
	}
	deficit := c.deficit(c.census().lack(c.game, c.anchor.Size()))
	v, found := c.compose(finishing)
	switch {
	case found:
		e.Best = &domain.Candidate{Tickets: Lineup{Seats: c.seats(c.draft)}.ids(), Cost: v.Cost, Lacks: max(0, v.Price()-v.Credit, min(deficit, maxCredit))}
		e.Summary = c.flaw(e.Best, roles)
	case c.blocked != nil && c.blocked.label != labelShort:
		if e.Rule = c.blocked.label; !c.blocked.final {
			e.Reason = domain.ReasonBlockedByRule
		}
		e.Summary = fmt.Sprintf("There are enough players, but every line-up so far breaks the rule that %s (%s).%s", c.blocked.about, c.blocked.label, c.easing(c.blocked))
	case e.Needed < c.total && (roles == "" || c.queue.Autofill):
		e.Reason, e.Summary = domain.ReasonTooFewPlayers, "Too few players near this rating are searching for a full match, and more may soon be found."
	case len(c.roleSeats) > 1 && !c.queue.Autofill:
		e.Reason, e.Summary = domain.ReasonMissingRoles, "The players and parties near this rating cannot all play roles that they picked."
	default:
		e.Reason, e.Summary = domain.ReasonPartySizes, partySizes
	}
}

// flaw names the dearest part of a line-up's price.
func (c *credit) flaw(best *domain.Candidate, roles string) string {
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
		{cost.Parties, "No party like this one is searching near this rating"},
		{cost.TeamGap + cost.Lanes, "The players on hand would make uneven teams"},
		{cost.Constraints, "The players on hand differ in what they would like"},
		{cost.OpenSeats, "Too few players are searching to fill every seat"},
	}, func(a, b part) int { return cmp.Compare(a.cost, b.cost) })
	return worst.text + ", so the search is holding out for a better match."
}

// easing says when a rule gives way for the anchor, if it does.
func (c *credit) easing(r *rule) string {
	waitS := c.anchor.waitS(c.now)
	if atS, ok := r.relaxes(waitS); !ok {
		return ""
	} else if atS-waitS <= 1 {
		return " It eases with every second of waiting."
	} else {
		return fmt.Sprintf(" It eases in %.0f seconds.", atS-waitS)
	}
}
