package tune

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/muster/muster/domain"
)

// mostTurn is how many doublings or halvings a knob may move from where it started.
const mostTurn = 6

// A knob scales one or two keys of a queue.
type knob struct {
	// strictness is which way, and how much, to turn it for better matches and longer waits.
	strictness float64
	scale      func(q *domain.Queue, factor float64)
}

var windowKnobs = []knob{
	{-0.5, func(q *domain.Queue, f float64) { scaleWindow(f, &q.MMRWindow) }},
	{-0.5, func(q *domain.Queue, f float64) {
		if len(q.Sites) > 0 {
			scaleWindow(f, &q.ExtraPing)
		} else {
			scaleWindow(f, &q.LatencyWindow)
		}
	}},
}

var searchKnobs = map[domain.Search][]knob{
	domain.SearchCredit: {
		{1, func(q *domain.Queue, f float64) { scaleDuration(f, &q.Patience) }},
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Credit.Secondary, &q.Credit.Autofill) }},
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Credit.MMRUnit) }},
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Credit.GapUnit) }},
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Credit.UnevenParties) }},
	},
	domain.SearchClassic: {
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Classic.Ticket.Wait, &q.Classic.Group.Wait) }},
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Classic.Ticket.Rarity) }},
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Classic.Group.Duos, &q.Classic.Match.Duos) }},
		{0, func(q *domain.Queue, f float64) { scale(f, &q.Classic.Match.Roles) }},
	},
	domain.SearchNarrowing: {
		{-0.5, func(q *domain.Queue, f float64) { scale(f, &q.Narrowing.Goal, &q.Narrowing.Margin) }},
		{1, func(q *domain.Queue, f float64) { scaleDuration(f, &q.Narrowing.Deadline) }},
	},
}

func knobsOf(q *domain.Queue) []knob { return slices.Concat(windowKnobs, searchKnobs[q.Search]) }

// turned returns the rules with each knob of a queue turned by so many doublings.
func turned(rules domain.Rules, queue string, turns []float64) domain.Rules {
	rules = rules.Clone()
	for i, k := range knobsOf(rules.Queues[queue]) {
		if turns[i] != 0 {
			k.scale(rules.Queues[queue], math.Exp2(turns[i]))
		}
	}
	return rules
}

// scale keeps two significant digits, as a person would write them.
func scale(factor float64, values ...*float64) {
	for _, v := range values {
		*v, _ = strconv.ParseFloat(strconv.FormatFloat(*v*factor, 'g', 2, 64), 64)
	}
}

// scaleWindow leaves a window's widest as it is, since that is a promise to players. One of steps takes them sooner
// or later.
func scaleWindow(factor float64, w *domain.Window) {
	if w.Steps.IsZero() {
		if w.Start < w.Max {
			scale(factor, &w.Start, &w.PerSecond)
			w.Start = min(w.Start, w.Max)
		}
		return
	}
	steps := slices.Collect(w.Steps.All())
	for i := range steps {
		scaleDuration(1/factor, &steps[i].At)
	}
	*w = domain.Stepped(steps...)
}

func scaleDuration(factor float64, d *time.Duration) {
	seconds := d.Seconds()
	scale(factor, &seconds)
	*d = time.Duration(seconds * float64(time.Second)).Round(time.Millisecond)
}
