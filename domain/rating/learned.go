package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

const (
	// mostSides is how many names of sides a pool learns a bonus for. Any more are neutral ground.
	mostSides = 256
	// mostPairs is how many pairs a pool's calibration holds before the older ones fade.
	mostPairs = 50_000
)

// Learned is what a pool has learned from its results. The zero value has learned nothing. It is a plain value:
// a copy made by assignment is independent of the original, and JSON keeps it exactly. Skills in it are in log odds,
// counted from the queue's starting MMR.
type Learned struct {
	Games       int         `json:"games,omitempty"`
	Calibration Calibration `json:"calibration,omitzero"`

	// The rest is the adaptive model's. Each estimate is of the [constant] of its name.
	Slope             Estimate `json:"slope,omitzero"`
	Volatility        Estimate `json:"volatility,omitzero"`
	Start             Estimate `json:"start,omitzero"`
	MarginWeight      Estimate `json:"margin_weight,omitzero"`
	PerformanceWeight Estimate `json:"performance_weight,omitzero"`
	Party             Estimate `json:"party,omitzero"`
	Size              Estimate `json:"size,omitzero"`
	Coop              Estimate `json:"coop,omitzero"`
	// Sides is replaced and never written to, since copies share it.
	Sides []Side `json:"sides,omitempty"`

	// Margin is the usual margin of a win, and Spread how far a player's performance usually is from their team's.
	Margin Scale `json:"margin,omitzero"`
	Spread Scale `json:"spread,omitzero"`

	// Level is the mean skill with which those who have played lately came to the pool, and Inflation the mean of
	// what they have gained since. Both are over the latest of so many Seats.
	Level     float64 `json:"level,omitempty"`
	Inflation float64 `json:"inflation,omitempty"`
	Seats     int     `json:"seats,omitempty"`
}

// A Side is the bonus of the teams that have one name.
type Side struct {
	Name string `json:"name"` // folded
	Estimate
}

// Traces are what the adaptive model keeps beside a player's rating. They start at zero, and may be reset to it.
// The first three say how far the player's skill would be from where it is, had that constant been higher by one.
type Traces struct {
	Volatility        float64 `json:"volatility,omitempty"`
	MarginWeight      float64 `json:"margin_weight,omitempty"`
	PerformanceWeight float64 `json:"performance_weight,omitempty"`
	// Gain is how much of their skill the pool's games gave them. The rest they came with.
	Gain float64 `json:"gain,omitempty"`
}

// Without returns the traces of a player from whom a game's move, of so much MMR, is taken back.
// That game's share of the first three is not known, so they start again.
func (t Traces) Without(move float64) Traces {
	if t == (Traces{}) { // as they are under other models
		return t
	}
	return Traces{Gain: t.Gain - move/unit}
}

func (t Traces) towards(to Traces, share float64) Traces {
	t.Volatility = between(t.Volatility, to.Volatility, share)
	t.MarginWeight = between(t.MarginWeight, to.MarginWeight, share)
	t.PerformanceWeight = between(t.PerformanceWeight, to.PerformanceWeight, share)
	return t
}

// Newcomer is the rating of a player of whom nothing is known.
func (l *Learned) Newcomer(q *domain.Queue) domain.Rating {
	if q.Model() != domain.RatingAdaptive {
		return domain.Rating{MMR: q.StartMMR}
	}
	return domain.Rating{MMR: mmrOf(q, start.value(l.Start))}
}

// PartyBonus is how much stronger each player of a party of some size plays than their rating, in MMR.
// It may be negative. It is for matching alone, since [Learned.Chances] and [Learned.Learn] add it themselves.
func (l *Learned) PartyBonus(q *domain.Queue, size int) float64 {
	if q.Model() != domain.RatingAdaptive || size < 2 {
		return 0
	}
	return unit * bonus.value(l.Party) * float64(size-1) / float64(size)
}

// Describe says what has been learned, in a user's terms.
func (l *Learned) Describe(q *domain.Queue) domain.Learning {
	learning := domain.Learning{Games: l.Games, CalibrationError: l.Calibration.Miss(), Calibration: l.Calibration.Bins()}
	if q.Model() != domain.RatingAdaptive {
		return learning
	}
	learning.Constants = &domain.LearnedConstants{
		NewcomerMMR:       l.Newcomer(q).MMR,
		LevelMMR:          mmrOf(q, l.Level),
		Slope:             slope.value(l.Slope),
		DriftMMR:          unit * math.Sqrt(l.drift()),
		MarginWeight:      marginWeight.value(l.MarginWeight),
		PerformanceWeight: max(0, performanceWeight.value(l.PerformanceWeight)),
		SideBonus:         map[string]float64{},
		PartyBonus:        unit * bonus.value(l.Party),
		SizeBonus:         unit * sizeBonus.value(l.Size),
		CoopBonus:         unit * coopBonus.value(l.Coop),
	}
	for _, side := range l.Sides {
		learning.Constants.SideBonus[side.Name] = unit * bonus.value(side.Estimate)
	}
	return learning
}

// record counts a game that was played out, and how well it was foreseen.
func (l *Learned) record(g game, result domain.Result, places []int) {
	l.Games++
	pairs(g.strengths(), result, places, func(p Pair) bool {
		l.Calibration.Add(p)
		return true
	})
	if l.Calibration.pairs() > mostPairs {
		l.Calibration.halve()
	}
}

// drift is the variance that a skill gains from one game to the next.
func (l *Learned) drift() float64 { return usualDrift * math.Exp(volatility.value(l.Volatility)) }

// sideIndex finds a folded name in Sides, or returns -1.
func (l *Learned) sideIndex(name string) int {
	return slices.IndexFunc(l.Sides, func(s Side) bool { return s.Name == name })
}
