package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// holdToPlaces keeps those in first place from losing and those in last place from gaining, unless all tie.
func holdToPlaces(moves [][]move, places []int) {
	last := slices.Max(places)
	if last == 0 {
		return
	}
	for t, team := range moves {
		for i, m := range team {
			firstLoses := places[t] == 0 && m.by < 0
			lastGains := places[t] == last && m.by > 0
			if firstLoses || lastGains {
				team[i].by = 0
			}
		}
	}
}

// apply moves a team's players. Those who stayed have no moves in a void game. Forfeits are the moves of coming
// last alone, if anyone left. A leaver loses as much as anyone in the team, and a joiner who stayed loses nothing.
func (t Team) apply(q *domain.Queue, moves, forfeits []move, result domain.Result) {
	worst := 0.0
	for i, forfeit := range forfeits {
		if t.Players[i].left(result) {
			worst = min(worst, forfeit.by)
		}
	}
	for _, m := range moves {
		worst = min(worst, m.by)
	}
	for i := range t.Players {
		switch p := &t.Players[i]; {
		case p.left(result):
			forfeits[i].by = worst
			p.apply(q, forfeits[i], result.Counts())
		case moves == nil:
		case p.Joined && moves[i].by < 0:
			p.Games++
		default:
			p.apply(q, moves[i], result.Counts())
		}
	}
}

func (p *Player) left(result domain.Result) bool { return slices.Contains(result.Leavers, p.ID) }

// apply takes a player as much of the way as the game counts.
func (p *Player) apply(q *domain.Queue, m move, weight float64) {
	if was := Uncertainty(q, p.Rating); weight < 1 && was > 0 {
		m.uncertainty = math.Sqrt(between(was*was, m.uncertainty*m.uncertainty, weight))
		m.traces = p.Traces.towards(m.traces, weight)
	}
	p.MMR = within(p.MMR+weight*m.by, 0, domain.MaxMMR)
	p.Uncertainty = m.uncertainty
	p.Traces = m.traces
	p.Games++
}

func between(from, to, share float64) float64 { return from + share*(to-from) }
