package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// blameSample is how many tickets each way an explanation's sentence rests on.
const blameSample = 256

// CountReach fills in where a queue's other tickets lie from an anchor.
func CountReach(q *domain.Queue, anchor *Entry, tickets []*Entry, now int64, e *domain.Explanation) {
	j := judge{game: newGame(q), now: now}
	for _, site := range e.Sites {
		if site.Failing {
			j.failing = append(j.failing, site.Site)
		}
	}
	j.countReach(anchor, tickets, e)
}

// countReach counts each ticket under the first thing that shuts it out, and under each rule that does.
func (j *judge) countReach(anchor *Entry, tickets []*Entry, e *domain.Explanation) {
	e.InReach, e.ShutOutByMMR, e.ShutOutByLatency, e.ShutOutByRules = 0, 0, 0, 0
	sites, byRule := j.openSites(anchor, j.now), make([]int, len(j.rules))
	r := j.reachOf(anchor, ping{}, j.now)
	for _, other := range tickets {
		near := func(site ping) bool {
			r.site = site
			return r.coversLatency(j.lag(&r, other))
		}
		switch {
		case other == anchor:
		case !r.coversMMR(other.MMR):
			e.ShutOutByMMR++
		case !slices.ContainsFunc(sites, near):
			e.ShutOutByLatency++
		case j.countBreaches(&r, other, byRule):
			e.ShutOutByRules++
		default:
			e.InReach++
		}
	}
	e.Rules = nil
	for i := range j.rules {
		if rule := &j.rules[i]; byRule[i] > 0 || rule.label == e.Rule {
			effect := domain.RuleEffect{Rule: rule.label, ShutOut: byRule[i]}
			if atS, ok := rule.relaxes(anchor.waitS(j.now)); ok {
				effect.RelaxesInS = math.Ceil(atS - anchor.waitS(j.now))
			}
			e.Rules = append(e.Rules, effect)
		}
	}
	slices.SortStableFunc(e.Rules, func(a, b domain.RuleEffect) int { return b.ShutOut - a.ShutOut })
}

func (j *judge) countBreaches(r *reach, other *Entry, byRule []int) (broke bool) {
	g := j.pair(r, other)
	for i := range j.rules {
		if j.rules[i].bans(g) {
			byRule[i], broke = byRule[i]+1, true
		}
	}
	return broke
}

// blameRules names the rule that shuts most tickets out, where that is why too few are left.
func (c *credit) blameRules(e *domain.Explanation, tickets []*Entry) {
	if c.plain && len(c.slots) == len(tickets) && e.Rule == "" {
		return
	}
	at, _ := slices.BinarySearchFunc(tickets, c.anchor, Compare)
	var near domain.Explanation
	near.Rule = e.Rule
	c.countReach(c.anchor, tickets[max(0, at-blameSample):min(len(tickets), at+blameSample)], &near)
	if e.Rules = near.Rules; near.ShutOutByRules == 0 || e.Rule != "" || e.Best != nil && near.ShutOutByRules < near.InReach {
		return
	}
	r := &c.rules[slices.IndexFunc(c.rules, func(r rule) bool { return r.label == e.Rules[0].Rule })]
	e.Rule = r.label
	e.Summary += fmt.Sprintf(" Others are kept out by the rule that %s (%s).%s", r.about, r.label, c.easing(r))
	if e.Reason == domain.ReasonTooFewPlayers && near.InReach+near.ShutOutByRules+c.anchor.Size() >= e.Needed {
		e.Reason = domain.ReasonBlockedByRule
	}
}

func (j *judge) explainSites(e *Entry) (sites []domain.SiteReach) {
	if !j.sited {
		return nil
	}
	for _, p := range e.more.pings {
		site := domain.SiteReach{Site: p.site, PingMS: p.ms, Failing: slices.Contains(j.failing, p.site)}
		opens := func(waitS float64) bool { return p.ms <= j.allowance(e, e.since+int64(waitS*1e9)) }
		if site.Open = !site.Failing && p.ms <= j.allowance(e, j.now); !site.Open && !site.Failing {
			if atS := firstWait(e.waitS(j.now), opens); atS < foreverS {
				site.OpensInS = math.Ceil(atS - e.waitS(j.now))
			}
		}
		sites = append(sites, site)
	}
	return sites
}
