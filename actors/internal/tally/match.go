package tally

import (
	"math"
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// match counts n times all that a match stands for in its present state.
func (t *tally) match(m *store.Match, n int64) {
	if m.State == domain.MatchAborted {
		t.at(m.EndedAt, m.Queue, m.Region, m.RulesVersion)[sums.Aborted] += n
		return
	}
	if !m.Counted {
		return
	}
	began := t.at(m.ReadyAt, m.Queue, m.Region, m.RulesVersion)
	everyone := m.Everyone()
	for _, p := range everyone {
		switch {
		case p.Ticket == "":
		case p.JoinedAt.IsZero():
			countSeat(began, p.Seat, n)
		default:
			countSeat(t.at(p.JoinedAt, m.Queue, m.Region, m.RulesVersion), p.Seat, n)
		}
	}
	if m.Given {
		began[sums.Given] += n
	} else {
		joined := func(p store.Participant) bool { return !p.JoinedAt.IsZero() }
		countLineup(began, slices.DeleteFunc(everyone, joined), n)
	}
	if chance, won, counts := favourite(&m.Match); counts {
		began.AddResult(chance, won, n)
	}
}

func countSeat(s *sums.Sums, seat *domain.Seat, n int64) {
	s.AddWait(seat.WaitS, n)
	switch seat.Fit {
	case domain.FitPrimary:
		s[sums.Primary] += n
	case domain.FitAutofill:
		s[sums.Autofill] += n
	}
}

// countLineup takes those who started a match, team by team.
func countLineup(s *sums.Sums, starters []store.Participant, n int64) {
	var mmr, latency, teamMMR span
	sum, size := 0.0, 0.0 // of the team at hand
	for i, p := range starters {
		mmr.add(p.MMR)
		latency.add(p.LatencyMS)
		sum += p.MMR
		size++
		if i+1 == len(starters) || starters[i+1].Team != p.Team {
			teamMMR.add(sum / size)
			sum, size = 0, 0
		}
	}
	s[sums.Found] += n
	s[sums.MMRSpreadMilli] += n * sums.Milli(mmr.width())
	s[sums.LatencySpreadMilli] += n * sums.Milli(latency.width())
	if teamMMR.values > 1 {
		s[sums.Contests] += n
		s[sums.TeamGapMilli] += n * sums.Milli(teamMMR.width())
	}
}

// A span reaches from the lowest of some values to the highest.
type span struct {
	lowest, highest float64
	values          int
}

func (s *span) add(x float64) {
	if s.values == 0 {
		s.lowest, s.highest = x, x
	}
	s.lowest, s.highest = math.Min(s.lowest, x), math.Max(s.highest, x)
	s.values++
}

func (s *span) width() float64 { return s.highest - s.lowest }

// favourite returns the best chance of any team, and that team's share of first place. A lone team plays the game
// itself. A match does not count if it has no result, is void or for practice, or has two teams level at the top.
func favourite(m *domain.Match) (chance, won float64, counts bool) {
	practice := m.Rated != nil && !*m.Rated
	if m.Result == nil || m.Result.Counts() == 0 || practice {
		return 0, 0, false
	}
	places := rating.Places(*m.Result, len(m.Teams))
	if places == nil {
		return 0, 0, false
	}
	chances := make([]float64, len(places))
	for i := range m.Teams {
		chances[i] = m.Teams[i].WinChance
	}
	if len(m.Teams) == 1 {
		chances[1] = 1 - chances[0]
	}
	chance = slices.Max(chances)
	if occurrences(chances, chance) > 1 {
		return 0, 0, false
	}
	if first := slices.Min(places); places[slices.Index(chances, chance)] == first {
		won = 1 / float64(occurrences(places, first))
	}
	return chance, won, true
}

func occurrences[T comparable](all []T, wanted T) (n int) {
	for _, value := range all {
		if value == wanted {
			n++
		}
	}
	return n
}
