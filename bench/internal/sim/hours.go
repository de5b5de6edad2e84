package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/domain"
)

// LeastTickets is how many a part of a run must have for its figures to count.
const LeastTickets = 100

// A Part is one hour of a run, one region of it, or one hour in one region. A ticket belongs to
// the hour in which it was queued, and a match to the hour in which it formed.
type Part struct {
	// Hour is empty for all hours. It counts from a scenario's start, and for a trace is a date and time in UTC.
	Hour string
	// Region is empty for all regions.
	Region  string
	Tickets int
	Measures
}

// Counts reports whether the part has enough tickets to be held to a budget.
func (p Part) Counts() bool { return p.Tickets >= LeastTickets }

// String names the part, as in "04:00 in NA".
func (p Part) String() string {
	if p.Hour == "" {
		return "all hours in " + p.Region
	}
	return p.Hour + " in " + cmp.Or(p.Region, "all regions")
}

// A partKey has an hour in Unix seconds.
type partKey struct {
	hour     int64
	allHours bool
	region   string
}

type partMembers struct {
	tickets int
	visits  []Visit
	matches []*domain.Match
}

// Parts sums up each hour in each region, after the warm-up and in order of time.
// With several regions it adds each whole hour, and with several hours each whole region.
func (r *Record) Parts() (parts []Part) {
	members := map[partKey]*partMembers{}
	visits := r.Measured()
	keysOf := r.partKeys(visits)
	for len(visits) > 0 {
		party := visits[:visits[0].PartySize]
		visits = visits[len(party):]
		for _, key := range keysOf(r.epoch.Add(party[0].Queued), party[0].Region) {
			m := cmp.Or(members[key], new(partMembers))
			m.tickets++
			m.visits = append(m.visits, party...)
			members[key] = m
		}
	}
	for _, match := range r.measuredMatches() {
		for _, key := range keysOf(match.MatchedAt, match.Region) {
			if m := members[key]; m != nil {
				m.matches = append(m.matches, match)
			}
		}
	}
	inOrder := func(a, b partKey) int { return cmp.Or(cmp.Compare(a.hour, b.hour), cmp.Compare(a.region, b.region)) }
	for _, key := range slices.SortedFunc(maps.Keys(members), inOrder) {
		m := members[key]
		parts = append(parts, Part{r.hourName(key), key.region, m.tickets, measuresOf(m.visits, m.matches)})
	}
	return parts
}

// partKeys returns a function that lists the parts of a time and region.
func (r *Record) partKeys(visits []Visit) func(time.Time, string) []partKey {
	hourOf := func(at time.Time) int64 { return at.Truncate(time.Hour).Unix() }
	var severalHours, severalRegions bool
	for _, v := range visits {
		severalHours = severalHours || hourOf(r.epoch.Add(v.Queued)) != hourOf(r.epoch.Add(visits[0].Queued))
		severalRegions = severalRegions || v.Region != visits[0].Region
	}
	return func(at time.Time, region string) []partKey {
		keys := []partKey{{hour: hourOf(at), region: region}}
		if severalRegions {
			keys = append(keys, partKey{hour: hourOf(at)})
		}
		if severalHours {
			keys = append(keys, partKey{allHours: true, region: region})
		}
		return keys
	}
}

func (r *Record) hourName(key partKey) string {
	start := time.Unix(key.hour, 0).UTC()
	switch {
	case key.allHours:
		return ""
	case r.drains:
		return start.Format("2006-01-02T15:04Z")
	}
	return fmt.Sprintf("%02d:00", int(start.Sub(r.epoch).Hours()))
}

// WorstHour returns the hour, in one region or in all, with the longest p90 wait. It is one
// that counts, unless none does. It reports false if there were no tickets.
func WorstHour(parts []Part) (Part, bool) {
	hours := slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return p.Hour == "" })
	if slices.ContainsFunc(hours, Part.Counts) {
		hours = slices.DeleteFunc(hours, func(p Part) bool { return !p.Counts() })
	}
	if len(hours) == 0 {
		return Part{}, false
	}
	return slices.MaxFunc(hours, func(a, b Part) int { return cmp.Compare(a.WaitP90S, b.WaitP90S) }), true
}
