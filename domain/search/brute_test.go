package search_test

import (
	"iter"
	"maps"
	"slices"

	"github.com/muster/muster/domain"
)

func (t *ticket) seats() (seats []seat) {
	for player := range t.players {
		seats = append(seats, seat{ticket: t, player: player})
	}
	return seats
}

// legalMatch tries every set of tickets, every split and every seating.
func (r referee) legalMatch(tickets []*ticket) (match, bool) {
	longest := 0.0
	for _, t := range tickets {
		longest = max(longest, r.waitS(t))
	}
	var found match
	var grow func(chosen []seat, rest []*ticket) bool
	grow = func(chosen []seat, rest []*ticket) bool {
		for i, t := range rest {
			everyone := append(slices.Clip(chosen), t.seats()...)
			if len(everyone) > r.MatchSeats() || r.whoPlays(everyone, longest, false) != "" {
				continue
			} else if _, ok := r.site(everyone, longest); !ok {
				continue
			}
			if m, ok := r.legalMatchOf(everyone); ok {
				found = m
				return true
			} else if grow(everyone, rest[i+1:]) {
				return true
			}
		}
		return false
	}
	ok := grow(nil, tickets)
	return found, ok
}

func (r referee) site(everyone []seat, waitS float64) (string, bool) {
	for _, site := range slices.Sorted(maps.Keys(everyone[0].who().Pings)) {
		if r.open(site, everyone, waitS) {
			return site, true
		}
	}
	return "", len(r.Sites) == 0
}

func (r referee) legalMatchOf(everyone []seat) (m match, ok bool) {
	waitS := r.clock(everyone)
	shortens := r.MinTeams != nil || slices.ContainsFunc(r.shape, func(t domain.TeamShape) bool { return t.MinSize != nil })
	if !shortens && len(everyone) < r.MatchSeats() || !r.anchored(everyone) || r.whoPlays(everyone, waitS, true) != "" {
		return m, false
	} else if m.Site, ok = r.site(everyone, waitS); !ok {
		return m, false
	}
	for teams := range r.splits(everyone) {
		if r.split(teams, waitS) != "" {
			continue
		}
		for range r.seatings(teams, func(s seat) bool { return r.Autofill || s.who().Fit(s.role) != domain.FitAutofill }) {
			if r.gaps(teams, waitS) == "" {
				m.teams, m.at = teams, r.now
				return m, true
			} else if r.MaxLaneGap == nil && !slices.ContainsFunc(everyone, func(s seat) bool { return s.who().RoleMMR != nil }) {
				break // no other roles change the gap
			}
		}
	}
	return m, false
}

// splits yields every way to put the players' tickets on teams that have room, but for the order of like teams.
func (r referee) splits(everyone []seat) iter.Seq[[][]seat] {
	teams := make([][]seat, len(r.shape))
	var deal func(rest []seat, yield func([][]seat) bool) bool
	deal = func(rest []seat, yield func([][]seat) bool) bool {
		if len(rest) == 0 {
			return yield(teams)
		} else if rest[0].player > 0 {
			return deal(rest[1:], yield)
		}
		for i, team := range teams {
			mirrorsTheLast := i > 0 && len(teams[i-1]) == 0 && r.shape[i-1].Name == r.shape[i].Name
			if mirrorsTheLast || len(team)+len(rest[0].players) > r.shape[i].Seats {
				continue
			}
			if teams[i] = append(team, rest[0].seats()...); !deal(rest[1:], yield) {
				return false
			}
			teams[i] = teams[i][:len(team)]
		}
		return true
	}
	return func(yield func([][]seat) bool) { deal(everyone, yield) }
}

// seatings hands out the teams' roles in every way that suits their players. It changes the teams in place.
func (r referee) seatings(teams [][]seat, suits func(seat) bool) iter.Seq[[][]seat] {
	var cast func(team, player int, left []string, yield func([][]seat) bool) bool
	cast = func(team, player int, left []string, yield func([][]seat) bool) bool {
		if team >= 0 && player < len(teams[team]) && len(left) > 0 {
			for i, role := range left {
				s := &teams[team][player]
				if s.role = role; slices.Index(left, role) == i && suits(*s) && !cast(team, player+1, slices.Concat(left[:i], left[i+1:]), yield) {
					return false
				}
			}
			return true
		} else if team+1 == len(teams) {
			return yield(teams)
		}
		return cast(team+1, 0, r.shape[team+1].Roles, yield)
	}
	return func(yield func([][]seat) bool) { cast(-1, 0, nil, yield) }
}
