package search_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// slack forgives the rounding of a mean.
const slack = 1e-6

// A referee knows the hard rules as the manual states them, and nothing of the search.
// Its methods name a rule that is broken, or return "".
type referee struct {
	*domain.Queue
	shape   []domain.TeamShape
	now     time.Time
	failing []string
}

func (p *pool) referee() referee { return referee{p.Queue, p.Shape(), p.now, p.failing} }

func (r referee) breach(m match) string {
	everyone := m.everyone()
	waitS := r.clock(everyone)
	switch {
	case len(r.Sites) > 0 && !r.open(m.Site, everyone, waitS), len(r.Sites) == 0 && m.Site != "":
		return "the site"
	case r.Search == domain.SearchCredit && !slices.ContainsFunc(everyone, func(s seat) bool { return s.entry == m.Anchor }):
		return "the anchor"
	case !r.anchored(everyone):
		return "the windows"
	}
	return cmp.Or(r.whoPlays(everyone, waitS, true), r.split(m.teams, waitS), r.seating(m.teams, waitS), r.labels(m))
}

func (r referee) waitS(t *ticket) float64 { return r.now.Sub(t.QueuedAt).Seconds() }

// clock is the wait that a match's limits follow.
func (r referee) clock(everyone []seat) float64 {
	oldest, newest := 0.0, math.Inf(1)
	for _, s := range everyone {
		oldest, newest = max(oldest, r.waitS(s.ticket)), min(newest, r.waitS(s.ticket))
	}
	if r.RelaxBy == domain.RelaxByNewest {
		return newest
	}
	return oldest
}

func lasts(until time.Duration, waitS float64) bool { return until == 0 || waitS < until.Seconds() }

func exceeds(measure float64, limit *domain.Schedule, waitS float64) bool {
	return limit != nil && measure > limit.After(waitS)+slack
}

func least(minimum *domain.Schedule, waitS float64, otherwise int) int {
	if minimum == nil {
		return otherwise
	}
	return int(minimum.After(waitS))
}

func (r referee) covers(anchor *ticket, others []seat) bool {
	mmr, latency := r.MMRWindow.After(r.waitS(anchor)), r.LatencyWindow.After(r.waitS(anchor))
	return !slices.ContainsFunc(others, func(s seat) bool {
		return math.Abs(s.mmr-anchor.mmr) > mmr || len(r.Sites) == 0 && math.Abs(s.latency-anchor.latency) > latency
	})
}

func (r referee) anchored(everyone []seat) bool {
	return slices.ContainsFunc(everyone, func(s seat) bool { return r.covers(s.ticket, everyone) })
}

func (r referee) open(site string, everyone []seat, waitS float64) bool {
	return !slices.Contains(r.failing, site) && !slices.ContainsFunc(everyone, func(s seat) bool {
		best := math.Inf(1)
		for other := range s.Players[0].Pings {
			if ms, ok := s.Ping(other); ok && !slices.Contains(r.failing, other) {
				best = min(best, ms)
			}
		}
		own := r.waitS(s.ticket)
		most := r.MaxPing.After(own)
		if r.RelaxBy == domain.RelaxByNewest {
			most = r.MaxPing.After(waitS)
		}
		ms, ok := s.Ping(site)
		return !ok || ms > most || ms > best+r.ExtraPing.After(own)
	})
}

// whoPlays judges who is in a match. Unless that is whole, it names only rules that more players cannot mend.
func (r referee) whoPlays(everyone []seat, waitS float64, whole bool) string {
	for _, s := range everyone {
		if r.MutualWindows && !r.covers(s.ticket, everyone) {
			return "mutual_windows"
		}
		for name, values := range s.who().Requires {
			if slices.ContainsFunc(everyone, func(other seat) bool {
				return len(common(domain.Tag{Values: values}.Keys(), other.who().Tags[name].Keys())) == 0
			}) {
				return "requires"
			}
		}
		if lasts(r.Rematch.Until, waitS) && r.meetsAgain(s, everyone) {
			return "rematch"
		}
	}
	return r.group(everyone, waitS, whole, "", domain.WithinMatch)
}

// meetsAgain does not hold it against a party that its own players have met.
func (r referee) meetsAgain(s seat, everyone []seat) bool {
	recent := s.standings[s.player].Recent
	return slices.ContainsFunc(recent[:min(len(recent), r.Rematch.Last)], func(past search.PastMatch) bool {
		shared, strangers, opponents := 1, false, false
		for _, other := range everyone {
			opposed := slices.Contains(past.Opponents, other.who().ID)
			if opposed || slices.Contains(past.Allies, other.who().ID) {
				shared, strangers, opponents = shared+1, strangers || other.ticket != s.ticket, opponents || opposed && other.ticket != s.ticket
			}
		}
		if r.Rematch.MaxShared != nil {
			return strangers && shared > *r.Rematch.MaxShared
		}
		return opponents
	})
}

// group holds some players to the rules of some scopes.
func (r referee) group(players []seat, waitS float64, whole bool, scopes ...string) string {
	for _, s := range players {
		avoids := func(other seat) bool {
			return other.ticket != s.ticket && slices.Contains(s.who().Avoid, other.who().ID)
		}
		if slices.Contains(scopes, r.Avoid.Within) && lasts(r.Avoid.Until, waitS) && slices.ContainsFunc(players, avoids) {
			return "avoid"
		}
	}
	for _, c := range r.Constraints {
		if c.Cost == 0 && lasts(c.Until, waitS) && slices.Contains(scopes, c.Within) && !keeps(c, players, waitS, whole) {
			return c.Label()
		}
	}
	return ""
}

func common(a, b []string) []string {
	return slices.DeleteFunc(a, func(value string) bool { return !slices.Contains(b, value) })
}

func keeps(c domain.Constraint, players []seat, waitS float64, whole bool) bool {
	kind, name := c.Kind()
	if kind == domain.ConstraintLevel {
		return true // it is between teams
	}
	counts, numbers := map[string]int{}, []float64{}
	for _, s := range players {
		if tag := s.who().Tags[name]; kind == domain.ConstraintNear {
			numbers = append(numbers, *tag.Number)
		} else {
			for _, value := range tag.Keys() {
				counts[value]++
			}
		}
	}
	switch kind {
	case domain.ConstraintSame:
		return len(counts) == 1
	case domain.ConstraintDistinct:
		return len(counts) == len(players)
	case domain.ConstraintOverlap:
		maps.DeleteFunc(counts, func(_ string, n int) bool { return n < len(players) })
		return len(counts) >= least(c.Min, waitS, 1)
	case domain.ConstraintCount:
		have := counts[domain.Fold(c.Is)]
		return !exceeds(float64(have), c.Max, waitS) && (!whole || have >= least(c.Min, waitS, 0))
	}
	return !exceeds(width(numbers), c.Max, waitS)
}

func width(numbers []float64) float64 {
	if len(numbers) == 0 {
		return 0
	}
	return slices.Max(numbers) - slices.Min(numbers)
}

// gap is the highest team's mean less the lowest's.
func gap(teams [][]seat, of func(seat) float64) float64 {
	var means []float64
	for _, team := range teams {
		if len(team) > 0 {
			means = append(means, mean(team, of))
		}
	}
	return width(means)
}

func mean(team []seat, of func(seat) float64) (sum float64) {
	for _, s := range team {
		sum += of(s)
	}
	return sum / float64(len(team))
}

// split judges who is on which team.
func (r referee) split(teams [][]seat, waitS float64) string {
	if why := r.size(teams, waitS); why != "" {
		return why
	}
	for i, team := range teams {
		for _, s := range team {
			for player := range s.players {
				if !slices.ContainsFunc(team, func(other seat) bool { return other.ticket == s.ticket && other.player == player }) {
					return "a whole party"
				}
			}
		}
		if len(team) == 0 {
			continue
		} else if why := r.group(team, waitS, true, domain.WithinTeam, cmp.Or(r.shape[i].Name, domain.WithinTeam)); why != "" {
			return why
		}
	}
	for _, c := range r.Constraints {
		if c.Level == "" || c.Cost > 0 || !lasts(c.Until, waitS) {
			continue
		}
		var compared [][]seat
		for i, team := range teams {
			if c.Within == "" || c.Within == domain.WithinMatch || c.Within == r.shape[i].Name {
				compared = append(compared, team)
			}
		}
		if exceeds(gap(compared, func(s seat) float64 { return *s.who().Tags[c.Level].Number }), c.Max, waitS) {
			return c.Label()
		}
	}
	if r.MaxPartyDifference != nil && exceeds(r.worstPair(teams, partyDifference), r.MaxPartyDifference, waitS) {
		return "max_party_difference"
	}
	return ""
}

func (r referee) size(teams [][]seat, waitS float64) string {
	var sizes []float64
	players := 0
	for i, team := range teams {
		if len(team) == 0 {
			continue
		} else if len(team) > r.shape[i].Seats || len(team) < least(r.shape[i].MinSize, waitS, r.shape[i].Seats) {
			return "a team's size"
		}
		sizes, players = append(sizes, float64(len(team))), players+len(team)
	}
	switch {
	case len(sizes) < least(r.MinTeams, waitS, r.Teams):
		return "min_teams"
	case players < least(r.MinPlayers, waitS, 1):
		return "min_players"
	case r.MaxSizeGap != nil && players < r.MatchSeats() && width(sizes) > float64(*r.MaxSizeGap):
		return "max_size_gap"
	}
	return ""
}

// worstPair compares the teams of one shape.
func (r referee) worstPair(teams [][]seat, measure func(a, b []seat) float64) (worst float64) {
	for i, a := range r.shape {
		for k, b := range r.shape[:i] {
			alike := a.Seats == b.Seats && slices.Equal(slices.Sorted(slices.Values(a.Roles)), slices.Sorted(slices.Values(b.Roles)))
			if alike && len(teams[i]) > 0 && len(teams[k]) > 0 {
				worst = max(worst, measure(teams[i], teams[k]))
			}
		}
	}
	return worst
}

// partyDifference sets parties against each other, largest against largest.
func partyDifference(a, b []seat) (sum float64) {
	friends := func(team []seat) []int {
		all := make([]int, max(len(a), len(b)))
		for i, s := range team {
			if s.player == 0 {
				all[i] = len(s.players) - 1
			}
		}
		slices.Sort(all)
		return all
	}
	theirs := friends(b)
	for i, ours := range friends(a) {
		sum += math.Abs(float64(ours - theirs[i]))
	}
	return sum
}

func laneGap(a, b []seat) (widest float64) {
	ranked := func(team []seat, role string) (ratings []float64) {
		for _, s := range team {
			if s.role == role {
				ratings = append(ratings, -s.rating())
			}
		}
		slices.Sort(ratings)
		return ratings
	}
	for _, s := range a {
		ours, theirs := ranked(a, s.role), ranked(b, s.role)
		for rank := range min(len(ours), len(theirs)) {
			widest = max(widest, math.Abs(ours[rank]-theirs[rank]))
		}
	}
	return widest
}

// seating judges who has which role.
func (r referee) seating(teams [][]seat, waitS float64) string {
	for i, team := range teams {
		left := r.shape[i].Roles
		for _, s := range team {
			at := slices.Index(left, s.role)
			if at < 0 && (s.role != "" || len(r.shape[i].Roles) > 0) {
				return "the order of a team's roles"
			} else if !r.Autofill && s.who().Fit(s.role) == domain.FitAutofill {
				return "autofill"
			}
			left = left[at+1:]
		}
	}
	return r.gaps(teams, waitS)
}

func (r referee) gaps(teams [][]seat, waitS float64) string {
	if exceeds(gap(teams, seat.rating), r.MaxTeamGap, waitS) {
		return "max_team_gap"
	} else if r.MaxLaneGap != nil && exceeds(r.worstPair(teams, laneGap), r.MaxLaneGap, waitS) {
		return "max_lane_gap"
	}
	return ""
}

// labels wants a line-up to say what its seats do.
func (r referee) labels(m match) string {
	everyone := m.everyone()
	for i, s := range m.Seats {
		if own := everyone[i]; own.entry != s.Entry || own.player != s.Player {
			return "the order of the teams"
		} else if s.Fit != own.who().Fit(s.Role) || s.MMR() != own.rating() {
			return "a seat's fit or MMR"
		}
	}
	if price := m.Cost.Price(); r.Search == domain.SearchCredit && !(price >= 0 && price <= m.Cost.Credit) {
		return "the price"
	}
	for _, c := range r.Constraints {
		if c.Overlap != "" && cmp.Or(c.Within, domain.WithinMatch) == domain.WithinMatch && !wellChosen(everyone, c.Overlap, m.Chosen[c.Overlap]) {
			return "chosen"
		}
	}
	return ""
}

// wellChosen wants the shared value that stands earliest in the players' lists, or none if they share none.
func wellChosen(everyone []seat, name, chosen string) bool {
	places := func(value string) (sum float64) {
		for _, s := range everyone {
			at := slices.Index(s.who().Tags[name].Keys(), value)
			if sum += float64(at); at < 0 {
				return math.Inf(1)
			}
		}
		return sum
	}
	own := places(domain.Fold(chosen))
	return (chosen == "") == math.IsInf(own, 1) && !slices.ContainsFunc(everyone[0].who().Tags[name].Keys(), func(value string) bool { return places(value) < own })
}
