package sums

import "math"

// A histogram of waits has WaitBins bins. The first has the waits under shortestWaitS, and the last all those past
// about a day. The middle of any other is within 2.2% of its ends.
const (
	WaitBins        = 1 + 21*binsPerDoubling
	binsPerDoubling = 16
	shortestWaitS   = 0.05
)

// WaitBin returns the bin of a wait.
func WaitBin(seconds float64) int {
	if seconds < shortestWaitS {
		return 0
	}
	return 1 + int(min(binsPerDoubling*math.Log2(seconds/shortestWaitS), WaitBins-2))
}

// WaitQuantile returns the least wait that a share of those in a histogram did not exceed.
func WaitQuantile[N int32 | int64](bins []N, share float64) float64 {
	var total int64
	for _, n := range bins {
		total += int64(n)
	}
	left := int64(math.Ceil(share * float64(total)))
	bin := 0
	for bin < len(bins)-1 && left > int64(bins[bin]) {
		left -= int64(bins[bin])
		bin++
	}
	if bin == 0 {
		return 0
	}
	return shortestWaitS * math.Exp2((float64(bin)-0.5)/binsPerDoubling)
}
