package improve

import (
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
)

// leastSaving is the least by which one split is cheaper than another.
const leastSaving = 1e-6

// A shortlist has the cheapest splits so far, in order. No two differ only in roles, or in the order of twin teams.
type shortlist struct {
	most   int
	twins  []int
	splits []listed
}

type listed struct {
	lineup draft.Lineup
	net    float64
	teams  []membership // by candidate
}

// A membership names a candidate's team by what no order of twins changes: its first candidate and its first twin.
type membership struct{ leader, twin int }

// bar is the price that a split must beat to be listed.
func (l *shortlist) bar() float64 {
	if len(l.splits) < l.most {
		return math.Inf(1)
	}
	return l.splits[len(l.splits)-1].net
}

func (l *shortlist) admits(net float64) bool { return net < l.bar()-leastSaving }

// add lists a draft's split, unless it is there already at no higher price.
func (l *shortlist) add(d *draft.Draft, net float64, describe func() draft.Lineup) {
	teams := l.teamsOf(d)
	if same := l.find(teams); same >= 0 {
		if net >= l.splits[same].net-leastSaving {
			return
		}
		l.splits = slices.Delete(l.splits, same, same+1)
	}
	at := slices.IndexFunc(l.splits, func(s listed) bool { return s.net > net })
	if at < 0 {
		at = len(l.splits)
	}
	l.splits = slices.Insert(l.splits, at, listed{describe(), net, teams})
	l.splits = l.splits[:min(len(l.splits), l.most)]
}

// priceOf is that at which a draft's split is listed, or infinite.
func (l *shortlist) priceOf(d *draft.Draft) float64 {
	if at := l.find(l.teamsOf(d)); at >= 0 {
		return l.splits[at].net
	}
	return math.Inf(1)
}

func (l *shortlist) find(teams []membership) int {
	return slices.IndexFunc(l.splits, func(s listed) bool { return slices.Equal(s.teams, teams) })
}

func (l *shortlist) teamsOf(d *draft.Draft) []membership {
	teams := make([]membership, len(d.Candidates))
	for team, twin := range l.twins {
		leader := len(d.Candidates)
		for _, s := range d.Team(team) {
			if s.Taken() {
				leader = min(leader, int(s.Candidate))
			}
		}
		for _, s := range d.Team(team) {
			if s.Taken() {
				teams[s.Candidate] = membership{leader, twin}
			}
		}
	}
	return teams
}

func (l *shortlist) lineups() (lineups []draft.Lineup) {
	for _, s := range l.splits {
		lineups = append(lineups, s.lineup)
	}
	return lineups
}
