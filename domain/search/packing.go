package search

import "github.com/muster/muster/domain"

// packingSteps settles every question about two teams of eight.
const packingSteps = 1500

// sizes counts tickets by their number of players.
type sizes [domain.MaxPartySize + 1]int32

func (s *sizes) players() (players int) {
	for size, tickets := range s {
		players += size * int(tickets)
	}
	return players
}

// mayPack reports whether some of these tickets may fill so many free seats of
// each team exactly. A no is certain. So is a yes, unless there are many teams.
func mayPack(free []int, have *sizes, maxParty int) bool {
	seats, oddTeams, oddTickets := 0, 0, 0
	for _, f := range free {
		seats, oddTeams = seats+f, oddTeams+f%2
	}
	if int(have[1]) >= seats {
		return true
	}
	for size := 1; size <= maxParty; size += 2 {
		oddTickets += int(have[size])
	}
	if oddTickets < oddTeams || have.players() < seats {
		return false
	}
	p := packing{have: *have, maxParty: maxParty, steps: packingSteps}
	return p.fill(0, 0, free)
}

type packing struct {
	have            sizes
	maxParty, steps int
}

// fill completes one team with parties no larger than its last, and then the teams after it.
func (p *packing) fill(free, largest int, later []int) bool {
	if p.steps--; p.steps < 0 {
		return true
	} else if free == 0 {
		return len(later) == 0 || p.fill(later[0], p.maxParty, later[1:])
	}
	for size := min(free, largest); size > 0; size-- {
		if p.have[size] > 0 {
			p.have[size]--
			full := p.fill(free-size, size, later)
			if p.have[size]++; full {
				return true
			}
		}
	}
	return false
}

// packs reports whether some of these tickets may fill a match that has a party of some size in it already.
func (s *shape) packs(have *sizes, seated int) bool {
	if int(have[1]) >= s.total-seated {
		return true
	}
	free := make([]int, 0, 16)
	for _, t := range s.teams {
		free = append(free, t.size)
	}
	for i, t := range s.teams {
		if t.twin == i && t.size >= seated {
			if free[i] -= seated; mayPack(free, have, s.maxParty) {
				return true
			}
			free[i] += seated
		}
	}
	return false
}

// unevenness sets two teams' parties against each other, largest first, and
// sums the differences in size. A duo against two solos is 1, as is a trio against a duo.
func (s *shape) unevenness(a, b *sizes) (sum int) {
	lead := 0
	for size := s.maxParty; size > 1; size-- {
		lead += int(a[size] - b[size])
		sum += max(lead, -lead)
	}
	return sum
}

// leastUnevenness is a bound on unevenness over every way to split these tickets between mirrored teams.
func (s *shape) leastUnevenness(all *sizes) (sum int) {
	count := 0
	for size := s.maxParty; size > 1 && s.mirrored(); size-- {
		count += int(all[size])
		sum += count % 2
	}
	return sum
}
