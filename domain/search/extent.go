package search

import "math"

// An extent is the lowest and the highest of some numbers.
type extent struct{ low, high float64 }

var noRange = extent{math.Inf(1), math.Inf(-1)}

func (e *extent) add(x float64) {
	if x < e.low {
		e.low = x
	}
	if x > e.high {
		e.high = x
	}
}

func (e *extent) join(other extent) {
	e.add(other.low)
	e.add(other.high)
}

func (e *extent) width() float64 {
	if e.high > e.low {
		return e.high - e.low
	}
	return 0
}
