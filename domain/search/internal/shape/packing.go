package shape

import "github.com/muster/muster/domain"

// packingSteps settles every question about two teams of eight.
const packingSteps = 1500

// Sizes counts tickets by their number of players.
type Sizes [domain.MaxPartySize + 1]int16

// Players counts the tickets' players.
func (s *Sizes) Players() (players int) {
	for size, tickets := range s {
		players += size * int(tickets)
	}
	return players
}

// MayPack reports whether some of these tickets may fill so many free seats of each team exactly,
// and the steps that it took to tell. A no is certain. So is a yes, unless there are many teams.
func (s *Shape) MayPack(free []int, have *Sizes) (may bool, steps int) {
	seats, oddTeams, oddTickets := 0, 0, 0
	for _, open := range free {
		seats += open
		oddTeams += open % 2
	}
	if int(have[1]) >= seats {
		return true, len(free)
	}
	for size := 1; size <= s.MaxParty; size += 2 {
		oddTickets += int(have[size])
	}
	if oddTickets < oddTeams || have.Players() < seats {
		return false, len(free)
	}
	p := packing{have: *have, maxParty: s.MaxParty}
	may = p.fill(0, 0, free)
	return may, p.steps
}

type packing struct {
	have            Sizes
	maxParty, steps int
}

// fill completes one team with parties no larger than its last, and then the teams after it.
func (p *packing) fill(free, largest int, later []int) bool {
	p.steps++
	if p.steps > packingSteps {
		return true
	}
	if free == 0 {
		return len(later) == 0 || p.fill(later[0], p.maxParty, later[1:])
	}
	for size := min(free, largest); size > 0; size-- {
		if p.have[size] == 0 {
			continue
		}
		p.have[size]--
		full := p.fill(free-size, size, later)
		p.have[size]++
		if full {
			return true
		}
	}
	return false
}

// Packs reports whether some of these tickets may fill a match that has a party of some size in it already.
func (s *Shape) Packs(have *Sizes, seated int) bool {
	if int(have[1]) >= s.Seats-seated {
		return true
	}
	free := make([]int, 0, 16)
	for _, t := range s.Teams {
		free = append(free, t.Size)
	}
	for i, size := range free {
		likeTheLast := i > 0 && free[i-1] == size
		if likeTheLast || size < seated {
			continue
		}
		free[i] = size - seated
		if may, _ := s.MayPack(free, have); may {
			return true
		}
		free[i] = size
	}
	return false
}

// Unevenness sets two teams' parties against each other, largest first, and
// sums the differences in size. A duo against two solos is 1, as is a trio against a duo.
func (s *Shape) Unevenness(a, b *Sizes) (sum int) {
	lead := 0
	for size := s.MaxParty; size > 1; size-- {
		lead += int(a[size] - b[size])
		sum += max(lead, -lead)
	}
	return sum
}

// LeastUnevenness is a lower bound on that, over every way to split these tickets between the teams.
func (s *Shape) LeastUnevenness(all *Sizes) (sum int) {
	if !s.Mirrored() {
		return 0
	}
	parties := 0
	for size := s.MaxParty; size > 1; size-- {
		parties += int(all[size])
		sum += parties % 2
	}
	return sum
}
