package domain

import (
	"math"
	"time"
)

// CooldownRules set the penalty for failing a ready check, or for dodging a match.
type CooldownRules struct {
	First  time.Duration `yaml:"first" range:"0s,720h"`
	Growth float64       `yaml:"growth" range:"1,100"` // factor on each repeat
	Max    time.Duration `yaml:"max" range:"0s,720h"`
	// Ladder stands in place of those three. It has a cooldown for each offence, and its last for all later ones.
	Ladder *[]time.Duration `yaml:"ladder,flow,omitempty"`
	// Forget is how long after a cooldown ends the next offence is a first again.
	Forget time.Duration `yaml:"forget" range:"0s,8760h"`
	// ThisQueue limits the cooldown, and the count of offences, to the queue where it was earned.
	ThisQueue bool `yaml:"this_queue,omitempty"`
	// Leavers makes it an offence to be among a result's leavers.
	Leavers bool `yaml:"leavers,omitempty"`
}

// After returns the cooldown for an offence that follows so many earlier ones.
func (r CooldownRules) After(earlier int) time.Duration {
	if r.Ladder != nil {
		return (*r.Ladder)[min(earlier, len(*r.Ladder)-1)]
	}
	growth := min(math.Pow(r.Growth, float64(earlier)), math.MaxInt64)
	return time.Duration(min(float64(r.First)*growth, float64(r.Max)))
}

func (r CooldownRules) checkLadder() *Error {
	const maxSteps, longest = 32, 720 * time.Hour
	if r.Ladder == nil {
		return nil
	}
	if n := len(*r.Ladder); n == 0 || n > maxSteps {
		return ErrInvalid.Errorf("has %d steps; give from 1 to %d", n, maxSteps).In("cooldown.ladder")
	}
	for _, step := range *r.Ladder {
		if step < 0 || step > longest {
			return ErrInvalid.Errorf("%v is not from 0s to 720h", step).In("cooldown.ladder")
		}
	}
	return nil
}

// A Penalty is a cooldown that is in force.
type Penalty struct {
	Queue string    `json:"queue,omitempty"` // empty if it holds in all
	Until time.Time `json:"until"`
	// Offences counts those that are not forgotten yet, each of which lengthens the next cooldown.
	Offences int           `json:"offences,omitempty"`
	Cause    *PenaltyCause `json:"cause,omitempty"` // nil if an earlier release gave it
}

// A PenaltyCause is what earned a cooldown.
type PenaltyCause struct {
	// Reason is declined, no_answer, dodged, left or set.
	Reason  Reason    `json:"reason"`
	MatchID string    `json:"match_id,omitempty"`
	At      time.Time `json:"at"`
}

// The causes of a cooldown that end no ticket or match.
const (
	// ReasonLeft is for a player whom a result names as a leaver.
	ReasonLeft Reason = "left"
	// ReasonSet is for a cooldown that was set through the API.
	ReasonSet Reason = "set"
)
