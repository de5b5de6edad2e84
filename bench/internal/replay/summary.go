package replay

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// A Tally adds up a run. The zero value is empty.
type Tally struct {
	sum   Summary       // with totals in place of means
	waits map[int64]int // players by their wait, in whole milliseconds, so that it does not grow with the run
	// byQueue is nil unless each queue is to be summed up too.
	byQueue map[string]*Tally
}

// A Summary is the waits and the quality of a run. Waits and fits are over
// matched players, and the rest are means over matches.
type Summary struct {
	Matches   int
	Players   int // matched
	TimedOut  int // tickets
	Cancelled int
	Refused   int

	WaitMeanS float64
	WaitP50S  float64
	WaitP90S  float64
	WaitP99S  float64

	TeamGap float64
	// The spreads are from a match's lowest player to its highest.
	MMRSpread        float64
	LatencySpread    float64
	OffRolePct       float64
	AutofillPct      float64
	UnevenPartiesPct float64
	PingMS           float64 // a player's mean latency in their match
	// ShortPct is the matches that started with open seats, and OpenSeats their mean over all matches.
	ShortPct, OpenSeats float64

	traits     Traits
	queueLines string
}

// newTally returns one for a person's summary of a run under some rules.
func newTally(rules domain.Rules) *Tally {
	t := &Tally{sum: Summary{traits: traitsOfAll(rules)}}
	if len(rules.Queues) > 1 {
		t.byQueue = map[string]*Tally{}
		for name := range rules.Queues {
			t.byQueue[name] = new(Tally)
		}
	}
	return t
}

// Add counts a report.
func (t *Tally) Add(r actors.Report) {
	t.sum.TimedOut += len(r.TimedOut)
	t.sum.Cancelled += len(r.Cancelled)
	t.sum.Refused += len(r.Refused)
	for _, m := range r.Matches {
		t.AddMatch(m)
	}
}

// AddMatch counts one match.
func (t *Tally) AddMatch(m *domain.Match) {
	if own := t.byQueue[m.Queue]; own != nil {
		own.AddMatch(m)
	}
	s := &t.sum
	s.Matches++
	if t.waits == nil {
		t.waits = map[int64]int{}
	}
	s.TeamGap += m.TeamGap()
	if !m.EvenParties() {
		s.UnevenPartiesPct += 100
	}
	s.OpenSeats += float64(m.OpenSeats)
	if m.OpenSeats > 0 {
		s.ShortPct += 100
	}
	lowMMR, highMMR := math.Inf(1), 0.0
	lowLatency, highLatency := math.Inf(1), 0.0
	for _, team := range m.Teams {
		for i := range team.Players {
			seat := &team.Players[i]
			lowMMR, highMMR = min(lowMMR, seat.MMR), max(highMMR, seat.MMR)
			lowLatency, highLatency = min(lowLatency, seat.LatencyMS), max(highLatency, seat.LatencyMS)
			s.Players++
			s.PingMS += seat.LatencyMS
			s.WaitMeanS += seat.WaitS
			t.waits[int64(math.Round(1000*seat.WaitS))]++
			if seat.Fit != domain.FitPrimary {
				s.OffRolePct += 100
			}
			if seat.Fit == domain.FitAutofill {
				s.AutofillPct += 100
			}
		}
	}
	s.MMRSpread = s.MMRSpread + highMMR - lowMMR
	s.LatencySpread = s.LatencySpread + highLatency - lowLatency
}

// Summary returns the figures so far.
func (t *Tally) Summary() Summary {
	s := t.sum
	if s.Players == 0 {
		return s
	}
	players, matches := float64(s.Players), float64(s.Matches)
	s.WaitP50S, s.WaitP90S, s.WaitP99S = t.wait(0.5), t.wait(0.9), t.wait(0.99)
	s.WaitMeanS /= players
	s.OffRolePct /= players
	s.AutofillPct /= players
	s.PingMS /= players
	s.TeamGap /= matches
	s.UnevenPartiesPct /= matches
	s.MMRSpread /= matches
	s.LatencySpread /= matches
	s.ShortPct /= matches
	s.OpenSeats /= matches
	s.queueLines = t.queueLines()
	return s
}

// queueLines has a line for each queue with matches, if there are several.
func (t *Tally) queueLines() string {
	var lines []string
	for _, queue := range slices.Sorted(maps.Keys(t.byQueue)) {
		if s := t.byQueue[queue].Summary(); s.Matches > 0 {
			lines = append(lines, fmt.Sprintf("queue    %s: %d matches, of %d players; wait median %.1f s, p90 %.1f s\n",
				queue, s.Matches, s.Players, s.WaitP50S, s.WaitP90S))
		}
	}
	if len(lines) < 2 {
		return ""
	}
	return strings.Join(lines, "")
}

// wait is the least, in seconds, that a share of the players did not exceed.
func (t *Tally) wait(share float64) float64 {
	seen := 0
	for _, ms := range slices.Sorted(maps.Keys(t.waits)) {
		seen += t.waits[ms]
		if float64(seen) >= share*float64(t.sum.Players) {
			return float64(ms) / 1000
		}
	}
	return 0
}

// String is the summary as a few lines for a person.
func (s Summary) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "matches  %d, of %d players; tickets: %d timed out, %d cancelled, %d skipped\n",
		s.Matches, s.Players, s.TimedOut, s.Cancelled, s.Refused)
	if s.Matches == 0 {
		return b.String()
	}
	say := func(meant bool, format string, figures ...any) {
		if meant {
			fmt.Fprintf(&b, format, figures...)
		}
	}
	say(true, "wait     mean %.1f s, median %.1f s, p90 %.1f s, p99 %.1f s\nteams    ",
		s.WaitMeanS, s.WaitP50S, s.WaitP90S, s.WaitP99S)
	say(s.traits.Rivals, "%.1f MMR apart; ", s.TeamGap)
	say(true, "players within %.0f MMR and %.0f ms", s.MMRSpread, s.LatencySpread)
	say(s.traits.Parties, "; parties uneven in %.1f%%", s.UnevenPartiesPct)
	say(s.traits.Roles, "\nroles    %.1f%% off their first pick, %.1f%% autofilled", s.OffRolePct, s.AutofillPct)
	say(s.traits.Sites, "\nsites    mean ping %.1f ms", s.PingMS)
	say(s.traits.Short, "\nseats    %.1f%% of matches started short; %.1f seats open a match", s.ShortPct, s.OpenSeats)
	return b.String() + "\n" + s.queueLines
}
