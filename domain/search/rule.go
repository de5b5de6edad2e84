package search

import (
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

// A rule is anything that a line-up can break, from a constraint to a limit on the team gap.
// It is asked of a pair of tickets, for their reach; of a part of a line-up, as that is
// filled; and of a whole one. So whatever adds a rule adds it to all of the search and to explain.
type rule struct {
	label string // as the rules have it, for metrics and staff
	// about completes "the rule that …" in a player's words.
	about string
	// strain is 0 if the group keeps the rule, or still could. Otherwise it is
	// at least 1, and grows with the breach. A longer wait never raises it.
	strain func(*group) float64
	// supplies, if set, reports whether a group that is larger than a match may hold enough players who keep the rule.
	supplies func(*group, tagged.Demand) bool
	// schedules are those that strain reads.
	schedules []*domain.Schedule
	untilS    float64 // 0 if it lasts
	cost      float64 // of each unit of strain; 0 if it binds
	teams     []bool  // those that it holds within, or nil for the whole match

	// final rules can judge only a whole line-up, with its teams chosen.
	final bool
	// personal rules need a picky ticket in the group.
	personal bool
	// pools is set where tickets that break the rule are searched apart from the start.
	pools bool
	// excused is the strain that a running match is under before anybody joins it.
	excused    float64
	constraint int // its place in the queue's list, if it is from there
}

// A group is the players that a rule is asked about.
type group struct {
	picks []pick
	// newcomer, if set, is the only ticket that has not been found to go with the others.
	newcomer *Entry
	room     int // seats that may still be filled
	waitS    float64
	now      int64
	// balance is that of the whole line-up, for final rules.
	balance *balance
	tagged  *tagged.Group // scratch
}

// newcomers is the run of picks from the newcomer's first to its last, or without one all of them.
func (g *group) newcomers() []pick {
	picks := g.picks
	for g.newcomer != nil && len(picks) > 0 && picks[0].entry != g.newcomer {
		picks = picks[1:]
	}
	for g.newcomer != nil && len(picks) > 0 && picks[len(picks)-1].entry != g.newcomer {
		picks = picks[:len(picks)-1]
	}
	return picks
}

// over is the strain of a measure that has a maximum.
func over(measure float64, limit *domain.Schedule, waitS float64) float64 {
	return tagged.Over(measure, limit.After(waitS))
}

// levels reports whether the rule binds the teams to be level in something.
func (r *rule) levels() bool { return r.final && r.cost == 0 && r.label != labelShort }

// bans reports whether the rule keeps a pair of tickets out of any one match.
func (r *rule) bans(pair *group) bool {
	return !r.final && r.teams == nil && r.cost == 0 && r.holdsAt(pair.waitS) && r.strain(pair) > 0
}

func (r *rule) holdsAt(waitS float64) bool { return r.untilS == 0 || waitS < r.untilS }

// relaxes returns the next wait at which the rule is looser, if there is one. A steady rise counts from the next second.
func (r *rule) relaxes(waitS float64) (atS float64, ok bool) {
	atS = foreverS
	if r.untilS > waitS {
		atS = r.untilS
	}
	for _, s := range slices.DeleteFunc(slices.Clone(r.schedules), func(s *domain.Schedule) bool { return s == nil }) {
		atS = min(atS, firstWait(waitS, func(later float64) bool { return s.After(later) != s.After(waitS) }))
	}
	return atS, atS < foreverS
}

// firstWait finds the whole second after a wait from which something stays true, or foreverS.
func firstWait(afterS float64, holds func(waitS float64) bool) float64 {
	from, to := int64(afterS), int64(1<<32)
	if !holds(float64(to)) {
		return foreverS
	}
	for to-from > 1 {
		if middle := (from + to) / 2; holds(float64(middle)) {
			to = middle
		} else {
			from = middle
		}
	}
	return float64(to)
}

// within returns the teams of a scope. With one team, that is the match.
func (g *game) within(scope string) (teams []bool) {
	if scope = domain.Fold(scope); scope == "" || scope == "match" || len(g.teams) == 1 {
		return nil
	}
	for _, t := range g.teams {
		teams = append(teams, scope == "team" || scope == domain.Fold(t.name))
	}
	return teams
}
