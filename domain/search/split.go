package search

import "math"

// A split has a set bit for each forced ticket that plays on the second team.

func (s *seater) weighSplit(split int) (uneven int, fits bool) {
	var teams [2]sizes
	var players [2]int
	for i, p := range s.forced {
		teams[split>>i&1][len(p.players)]++
		players[split>>i&1] += len(p.players)
	}
	return unevenness(&teams[0], &teams[1]), max(players[0], players[1]) <= s.teamSize
}

// seatSplit seats the forced tickets on their own teams, with a class of seat
// for each team and role. It starts from the seating of solos, which is as good with either team.
func (s *seater) seatSplit(split int) {
	roles := len(s.roleSeats)
	classes, players := make([]int, 0, maxSeats), s.splitPlayers[:0]
	for seat, role := range s.allRoles {
		classes = append(classes, seat/s.teamSize*roles+role)
	}
	forBoth := func(c *contender) *contender {
		players = append(players, *c)
		c = &players[len(players)-1]
		copy(c.costs[roles:], c.costs[:roles])
		c.runnerUp = c.least
		return c
	}
	var t table
	t.reset(classes, s.span)
	for seat, c := range s.solos[:s.total] {
		if c != nil {
			t.holder[seat], t.vacant = forBoth(c), t.vacant-1
		}
	}
	t.plan()
	for i, p := range s.forced {
		for player := range p.players {
			c, other := forBoth(&p.players[player]), 1-split>>i&1
			for role := range roles {
				c.costs[other*roles+role] = math.Inf(1)
			}
			if !t.offer(c) {
				return
			}
		}
	}
	if t.vacant == 0 {
		s.keep(&t)
	}
}
