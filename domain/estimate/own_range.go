package estimate

import (
	"math"

	"github.com/muster/muster/domain"
)

const (
	// usualReach is about how far in MMR most players are from those whom they meet.
	usualReach = 200
	// rangeKeys is how many kinds of range there are, by how much of that they let in. Key 0 is a ticket without one.
	rangeKeys = 5
)

// An ownRange is a ticket's mmr_range on the grid. The zero range lets everybody in.
type ownRange struct {
	key      uint8
	from, to uint8 // cells
}

func ownRangeOf(given *domain.MMRRange, mmr float64) ownRange {
	if given == nil {
		return ownRange{}
	}
	low, high := given.Ends()
	share := max(0, min(high, mmr+usualReach)-max(low, mmr-usualReach)) / (2 * usualReach)
	cell := func(mmr float64) uint8 { return uint8(min(max(mmr/cellMMR, 0), math.MaxUint8)) }
	return ownRange{key: 1 + uint8(share*(rangeKeys-1)), from: cell(low), to: cell(high)}
}

// has reports whether the range touches a cell.
func (r ownRange) has(cell int) bool { return r.key == 0 || cell >= int(r.from) && cell <= int(r.to) }

// rangePrior is how likely a match is for a kind of range, against none, until the table has learned better.
func rangePrior(key uint8) float64 {
	if key == 0 {
		return 1
	}
	return float64(key) / rangeKeys
}
