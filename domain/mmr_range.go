package domain

import "math"

// An MMRRange is the ratings that a ticket will play with. Either end may be nil.
type MMRRange struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Ends returns the lowest and the highest rating inside the range. One that is not given is infinite.
func (r *MMRRange) Ends() (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if r != nil && r.Min != nil {
		low = *r.Min
	}
	if r != nil && r.Max != nil {
		high = *r.Max
	}
	return low, high
}

// normaliseRange drops a range that has no end, and refuses one that holds no rating.
func (q *Queue) normaliseRange(t *TicketRequest) *Error {
	r := t.MMRRange
	if r == nil || r.Min == nil && r.Max == nil {
		t.MMRRange = nil
		return nil
	}
	switch low, high := r.Ends(); {
	case q.Search != SearchCredit:
		return q.errBaseline()
	case r.Min != nil && !(low >= -maxTagNumber && low <= MaxMMR):
		return ErrInvalid.Errorf("%v is not a number up to %d, the highest rating", low, MaxMMR).In("min")
	case r.Max != nil && !(high >= 0 && high <= maxTagNumber):
		return ErrInvalid.Errorf("%v is not a number from 0, the lowest rating", high).In("max")
	case low > high:
		return ErrInvalid.Errorf("%v is above the max of %v", low, high).In("min")
	}
	return nil
}
