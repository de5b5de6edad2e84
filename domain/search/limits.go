package search

import (
	"slices"

	"github.com/muster/muster/domain"
)

// limits compiles the queue's bounds on a match as a whole.
func (g *game) limits() (rules []rule) {
	q := g.queue
	bound := func(label, about string, limit *domain.Schedule, measure func(*balance) float64) {
		if limit != nil {
			strain := func(g *group) float64 { return over(measure(g.balance), limit, g.waitS) }
			rules = append(rules, rule{label: label, about: about, strain: strain, schedules: []*domain.Schedule{limit}, final: true})
		}
	}
	bound("max_team_gap", "limits the gap in rating between the teams", q.MaxTeamGap, func(b *balance) float64 { return b.gap })
	bound(labelLaneGap, "limits the gap in rating between direct opponents", q.MaxLaneGap, func(b *balance) float64 { return b.widestLane })
	if q.MaxLaneGap != nil {
		rules[len(rules)-1].supplies = g.enoughLanes
	}
	bound("max_party_difference", "parties must face parties of about their size", q.MaxPartyDifference, func(b *balance) float64 { return float64(b.unevenness) })

	if g.shortens {
		schedules := []*domain.Schedule{q.MinTeams, q.MinPlayers}
		for _, t := range g.teams {
			schedules = append(schedules, t.least)
		}
		rules = append(rules, rule{label: labelShort, about: "sets how few may start a match", strain: g.tooShort, schedules: slices.Compact(schedules), final: true})
	}
	if q.MutualWindows {
		rules = append(rules, rule{label: "mutual_windows", about: "everyone must be near everyone else", strain: g.apart})
	}
	if g.sited && q.RelaxBy == domain.RelaxByNewest { // otherwise each ticket's own wait has opened the site
		rules = append(rules, rule{label: "max_ping", about: "limits ping", strain: g.tooFar, schedules: []*domain.Schedule{&q.MaxPing}})
	}
	return rules
}

const labelShort, labelLaneGap = "min_players", "max_lane_gap"

func (g *game) tooShort(of *group) float64 {
	q, missing, teams, sizes := g.queue, 0, 0, noRange
	for i, t := range of.balance.teams {
		if t.players > 0 {
			missing, teams = missing+max(0, g.teams[i].leastSize(of.waitS)-t.players), teams+1
			sizes.add(float64(t.players))
		}
	}
	missing += max(0, atLeast(q.MinTeams, of.waitS, len(g.teams))-teams)
	if q.MinPlayers != nil {
		missing += max(0, atLeast(q.MinPlayers, of.waitS, g.total)-len(of.picks))
	}
	if q.MaxSizeGap != nil && len(of.picks) < g.total {
		missing += max(0, int(sizes.width())-*q.MaxSizeGap)
	}
	return float64(missing)
}

// apart counts the players whose windows miss somebody.
func (g *game) apart(of *group) (players float64) {
	mmr, latency := noRange, noRange
	for i := range of.picks {
		mmr.add(of.picks[i].entry.MMR)
		latency.add(of.picks[i].entry.Latency)
	}
	for i := range of.picks {
		w := windowsOf(g.queue, of.picks[i].entry, of.now)
		if !w.coversMMR(mmr.low) || !w.coversMMR(mmr.high) || !w.coversLatency(latency.low) || !w.coversLatency(latency.high) {
			players++
		}
	}
	return players
}

func (g *game) tooFar(of *group) float64 {
	worst := 0.0
	for i := range of.picks {
		worst = max(worst, of.picks[i].latency)
	}
	return over(worst, &g.queue.MaxPing, of.waitS)
}
