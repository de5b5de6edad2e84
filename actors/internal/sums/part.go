package sums

import "time"

// Kept is how long an hour's sums are, from its end.
const Kept = 90 * 24 * time.Hour

// FirstKept is the start of the oldest hour that is kept at some moment.
func FirstKept(now time.Time) time.Time { return HourOf(now.Add(-Kept)) }

// HourOf is the start of a moment's hour, in the one form that a [Key] may have.
func HourOf(t time.Time) time.Time { return t.UTC().Truncate(time.Hour) }

// A Key says what some sums are of. Its queue is in lower case, and its region in upper.
type Key struct {
	Hour         time.Time
	Queue        string
	Region       string
	RulesVersion int
}

// A Part is some or all of the sums of a key.
type Part struct {
	Key
	Sums Packed
}

// A Filter selects the hours that start from Since and before Until, of a queue and a region if those are set.
type Filter struct {
	Queue, Region string
	Since, Until  time.Time
}

// Covers reports whether a moment is in the filter's hours.
func (f Filter) Covers(t time.Time) bool { return !t.Before(f.Since) && t.Before(f.Until) }

// Selects reports whether a key passes the filter.
func (f Filter) Selects(k Key) bool {
	return f.Covers(k.Hour) && (f.Queue == "" || f.Queue == k.Queue) && (f.Region == "" || f.Region == k.Region)
}
