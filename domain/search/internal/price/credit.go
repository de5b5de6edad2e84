package price

import (
	"math"

	"github.com/muster/muster/domain/search/internal/ticket"
)

const (
	// MaxCredit keeps sums exact enough to compare, however small patience is.
	MaxCredit = 1e6
	// A ticket's slower pace wears off over so many patiences.
	catchUp = 32
)

// Credit is what each of a ticket's players has at a time. Each earns from their own arrival. It never falls.
func (p *Price) Credit(e *ticket.Entry, at int64) float64 {
	if e.Since == e.QueuedAt {
		return float64(e.Worth) + p.earned(e, at-e.QueuedAt)
	}
	sum := 0.0
	for i := range e.Players {
		sum += p.earned(e, at-max(e.QueuedAt, e.Players[i].Since))
	}
	return float64(e.Worth) + sum/float64(e.Size())
}

func (p *Price) earned(e *ticket.Entry, wait int64) float64 {
	patiences, pace := float64(max(wait, 0))*p.perWait, float64(e.Pace)
	if patiences < catchUp {
		patiences *= pace + (1-pace)*patiences*(1.0/catchUp)
	}
	if p.given.Exponent == 1.5 { // the default, for which a root is far quicker than a power
		return min(patiences*math.Sqrt(patiences), MaxCredit)
	}
	return min(math.Pow(patiences, p.given.Exponent), MaxCredit)
}
