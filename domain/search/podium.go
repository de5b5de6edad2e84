package search

import "math"

// A bid is a cost in fixed point, with the bidder in its low bits, so that
// bids can be ranked without a branch.
type bid int64

const (
	bidderBits = 16
	bidUnit    = 1 << 14
	maxBid     = 1 << 32 // as a cost
	noBid      = bid(math.MaxInt64)
)

func bidOf(cost float64, bidder int) bid {
	if cost > maxBid {
		return maxBid*bidUnit<<bidderBits | bid(bidder)
	} else if cost < -maxBid {
		return -maxBid*bidUnit<<bidderBits | bid(bidder)
	}
	return bid(cost*bidUnit)<<bidderBits | bid(bidder)
}

func (b bid) bidder() int { return int(b & (1<<bidderBits - 1)) }

func (b bid) cost() float64 {
	if b == noBid {
		return math.Inf(1)
	}
	return float64(b>>bidderBits) / bidUnit
}

// A podium keeps the lowest bids for one role's seats, in order.
type podium []bid

func (p podium) offer(b bid) {
	if b > p[len(p)-1] {
		return
	}
	for i, held := range p {
		p[i], b = min(held, b), max(held, b)
	}
}

func (p podium) sum() (sum float64) {
	for _, b := range p {
		sum += b.cost()
	}
	return sum
}

// price is the last place's, which a newcomer must beat.
func (p podium) price() float64 { return p[len(p)-1].cost() }
