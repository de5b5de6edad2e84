package search

import "math"

// A slack is how much help a sleeper can get, and still surely propose nothing.
// Departures only add to it, so they are not counted. The zero slack is used up by any help.
type slack struct {
	// players is how many its reach is short of.
	players int
	// deficit is how far it is from the gate, where a seat of each role goes for at most its price.
	deficit float64
	prices  market
	game    *game // nil unless a proof rests on the gate
}

// boundless is the slack of a sleeper before any of its sites has been looked at.
var boundless = slack{players: math.MaxInt, deficit: math.Inf(1)}

// noteGate narrows a slack to what the ranked tickets leave.
func (c *credit) noteGate(s *slack, deficit float64) {
	for role, p := range c.podiums {
		if price := p.price(); s.game == nil || price > s.prices[role] {
			s.prices[role] = price
		}
	}
	s.deficit, s.game = min(s.deficit, deficit), c.game
}

// Wakes counts an arrival inside the two half-widths, and reports whether those so far may have
// changed the sleeper's answer: there are enough of them, or they are cheap enough.
func (s *Sleeper) Wakes(by *Entry) bool {
	if !s.helped(by) {
		return false
	}
	if s.slack.players -= by.Size(); s.slack.game != nil {
		s.slack.deficit -= s.saving(by)
	}
	return s.slack.players <= 0 || s.slack.deficit <= rounding
}

// saving bounds what an arrival takes off the deficit: each of its players may undercut the price of every role.
func (s *Sleeper) saving(by *Entry) (sum float64) {
	g := s.slack.game
	base := g.mmrCost(by.MMR-s.Anchor.MMR) - g.credit(by, s.Until) - 2.0/bidUnit
	if !g.sited {
		base += g.latencyCost(by.Latency - s.Anchor.Latency)
	}
	for i := range by.members {
		for role := range g.roleSeats {
			if cost := base + g.roleCost(&by.members[i], role); cost < s.slack.prices[role] {
				sum += s.slack.prices[role] - cost
			}
		}
	}
	return sum
}
