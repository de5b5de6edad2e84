package domain

// A seating gives players the seats of one team. It is bipartite matching by augmenting paths: a player may take a
// seat whose occupant can move to another.
type seating struct {
	players  []Player
	roles    []string        // of the seats
	occupant [MaxSeats]int16 // one more than the player's index, or 0 for an empty seat
	tried    [MaxSeats]bool
}

// add reports whether it found a player a seat of some fit or better, by moving others to seats of another or better.
func (s *seating) add(player int, own, others Fit) bool {
	clear(s.tried[:])
	return s.place(player, own, others)
}

func (s *seating) place(player int, own, others Fit) bool {
	p := &s.players[player]
	for seat, role := range s.roles {
		if s.occupant[seat] == 0 && p.Fit(role).atLeast(own) {
			s.occupant[seat] = int16(player + 1)
			return true
		}
	}
	for seat, role := range s.roles {
		if s.tried[seat] || !p.Fit(role).atLeast(own) {
			continue
		}
		s.tried[seat] = true
		if s.place(int(s.occupant[seat])-1, others, others) {
			s.occupant[seat] = int16(player + 1)
			return true
		}
	}
	return false
}

func (f Fit) atLeast(worst Fit) bool { return f == FitPrimary || f == worst || worst == FitAutofill }

// canSeat reports whether a team of these roles has a seat for each player that they picked.
func canSeat(players []Player, roles []string) bool {
	s := seating{players: players, roles: roles}
	for player := range players {
		if !s.add(player, FitSecondary, FitSecondary) {
			return false
		}
	}
	return true
}

// shareRoles returns a role for each player, with as few autofills as there can be. First picks are seated first,
// and give way to a second pick only where that spares somebody an autofill.
func shareRoles(players []Player, roles []string) []string {
	s := seating{players: players, roles: roles}
	seated := make([]bool, len(players))
	for _, round := range []struct{ own, others Fit }{
		{FitPrimary, FitPrimary},
		{FitSecondary, FitPrimary},
		{FitSecondary, FitSecondary},
		{FitAutofill, FitAutofill},
	} {
		for player := range players {
			if !seated[player] {
				seated[player] = s.add(player, round.own, round.others)
			}
		}
	}
	shared := make([]string, len(players))
	for seat, role := range roles {
		if occupant := s.occupant[seat]; occupant > 0 {
			shared[occupant-1] = role
		}
	}
	return shared
}
