package explain

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// An explanation's sentence rests on blameSample tickets each way.
// A brief one's rests on briefSample, or on as many as a match has seats.
const blameSample, briefSample = 256, 32

// Count fills in where the pool's tickets from one place up to another lie from an anchor.
// Each counts under the first thing that shuts it out, and under each rule that does.
func (x *Explainer) Count(anchor *ticket.Entry, from, to int, e *domain.Explanation) {
	now := x.pool.Now
	e.InReach, e.ShutOutByMMR, e.ShutOutByLatency, e.ShutOutByRules = 0, 0, 0, 0
	w, sites := anchor.Windows(x.queue, now), x.pool.OpenSites(anchor, now)
	byRule := make([]int, x.rules.Len())
	for at := from; at < to; at++ {
		other := x.pool.Tickets[at]
		near := func(ping ticket.Ping) bool { return w.CoversLatency(x.pool.Lag(at, ping.Site, now)) }
		switch {
		case other == anchor:
		case !w.CoversMMR(other.MMR):
			e.ShutOutByMMR++
		case !slices.ContainsFunc(sites, near):
			e.ShutOutByLatency++
		case x.rules.CountBans(rule.Pair{Anchor: anchor, Other: other, At: now}, byRule):
			e.ShutOutByRules++
		default:
			e.InReach++
		}
	}
	e.Rules = x.effects(byRule, e.Rule, anchor.WaitS(now))
}

// effects lists the rules that shut somebody out, most first, and the one that is blamed.
func (x *Explainer) effects(shutOut []int, blamed string, waitS float64) (effects []domain.RuleEffect) {
	for i, tickets := range shutOut {
		terms := x.rules.Terms(i)
		listed := slices.ContainsFunc(effects, func(e domain.RuleEffect) bool { return e.Rule == terms.Name })
		if listed || tickets == 0 && terms.Name != blamed {
			continue
		}
		effect := domain.RuleEffect{Rule: terms.Name, ShutOut: tickets}
		if atS, relaxes := terms.RelaxesAt(waitS); relaxes {
			effect.RelaxesInS = math.Ceil(atS - waitS)
		}
		effects = append(effects, effect)
	}
	slices.SortStableFunc(effects, func(a, b domain.RuleEffect) int { return b.ShutOut - a.ShutOut })
	return effects
}

// blame names the rule that shuts most of the nearest tickets out, where that is why too few are left.
func (x *Explainer) blame(r *Record, e *domain.Explanation) {
	if x.pool.AllMeet() && e.Rule == "" {
		return
	}
	anchor := x.pool.Tickets[r.Anchor]
	near := domain.Explanation{Rule: e.Rule}
	sample := blameSample
	if r.Brief {
		sample = max(briefSample, x.shape.Seats)
	}
	x.Count(anchor, max(0, r.Anchor-sample), min(len(x.pool.Tickets), r.Anchor+sample), &near)
	e.Rules = near.Rules
	mostAreLetIn := e.Best != nil && near.ShutOutByRules < near.InReach
	if near.ShutOutByRules == 0 || e.Rule != "" || mostAreLetIn {
		return
	}
	e.Rule = e.Rules[0].Rule
	e.Summary += " Others are kept out by " + x.describe(x.rules.Named(e.Rule), r.Anchor)
	if e.Reason == domain.ReasonTooFewPlayers && near.InReach+near.ShutOutByRules+anchor.Size() >= e.Needed {
		e.Reason = domain.ReasonBlockedByRule
	}
}
