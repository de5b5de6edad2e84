package domain

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"
	"unique"
)

const (
	maxSteps = 64
	// unbounded is the highest value of a schedule, and the Max of one that was given none.
	unbounded = 1e9
)

// A Window is a limit that loosens while a ticket waits: from Start at a steady
// rate up to Max, or else by Steps.
type Window struct {
	Start     float64 `yaml:"start" range:"0,1e9"`
	PerSecond float64 `yaml:"per_second" range:"0,1e9"`
	Max       float64 `yaml:"max" range:"0,1e9"`
	// Steps, if there are any, stand in place of the other three.
	Steps Steps `yaml:"steps,omitempty"`
}

// A Schedule is a [Window] on anything else: a gap, a ping or a count.
type Schedule = Window

// Fixed returns a schedule that never changes.
func Fixed(value float64) Schedule { return Schedule{Start: value, Max: value} }

// Stepped returns a schedule of steps, which may come in any order. One of them must be at 0s.
func Stepped(steps ...Step) Schedule {
	var list Steps
	latestFirst := func(a, b Step) int { return cmp.Compare(b.At, a.At) }
	for _, step := range slices.SortedFunc(slices.Values(steps), latestFirst) {
		list = Steps{unique.Make(link{step, step.At.Seconds(), list})}
	}
	return Schedule{Steps: list}
}

// A Step is a schedule's value from a wait on.
type Step struct {
	At    time.Duration
	Value float64
}

// Steps is an unchanging list that == compares by its contents. Get one from [Stepped].
type Steps struct{ first unique.Handle[link] }

// A link is one step of a list. Links are interned, which is what lets == compare lists.
type link struct {
	Step
	atS  float64
	rest Steps
}

// IsZero reports whether there are no steps.
func (s Steps) IsZero() bool { return s == Steps{} }

// Equal is ==, for packages that compare by reflection.
func (s Steps) Equal(other Steps) bool { return s == other }

// All yields the steps, earliest first.
func (s Steps) All() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for rest := s; !rest.IsZero(); rest = rest.first.Value().rest {
			if !yield(rest.first.Value().Step) {
				return
			}
		}
	}
}

func (s Steps) after(waitS float64) float64 {
	at := s.first.Value()
	for !at.rest.IsZero() && at.rest.first.Value().atS <= waitS {
		at = at.rest.first.Value()
	}
	return at.Value
}

// After returns the limit after a wait of so many seconds.
func (w Window) After(waitS float64) float64 {
	if w.Steps != (Steps{}) {
		return w.Steps.after(waitS)
	}
	return min(w.Start+w.PerSecond*waitS, w.Max)
}

// Final returns the limit at its loosest.
func (w Window) Final() float64 { return w.After(math.MaxFloat64) }

// SettledAfterS returns the wait, in seconds, from which the limit no longer changes.
func (w Window) SettledAfterS() (waitS float64) {
	if w.Steps.IsZero() && w.PerSecond > 0 && w.Start < w.Max {
		return (w.Max - w.Start) / w.PerSecond
	}
	for step := range w.Steps.All() {
		waitS = step.At.Seconds()
	}
	return waitS
}

// mapped returns the schedule with f of each of its values. For one that grows steadily, f must be a scaling.
func (w Window) mapped(f func(float64) float64) Window {
	if w.Steps.IsZero() {
		return Window{Start: f(w.Start), PerSecond: f(w.PerSecond), Max: f(w.Max)}
	}
	steps := slices.Collect(w.Steps.All())
	for i := range steps {
		steps[i].Value = f(steps[i].Value)
	}
	return Stepped(steps...)
}

// RelaxBy says whose wait the limits on a whole match follow.
type RelaxBy string

// The tickets that a match's limits can follow. Empty is the oldest.
const (
	RelaxByOldest RelaxBy = "oldest"
	RelaxByNewest RelaxBy = "newest"
)

// A direction is the way in which a limit loosens.
type direction bool

const rising, falling direction = true, false

func (w *Window) checkSteps(loosens direction) *Error {
	steps := slices.Collect(w.Steps.All())
	if len(steps) > maxSteps {
		return tooMany(len(steps), maxSteps).In("steps")
	}
	for i, step := range steps {
		var err *Error
		switch before := steps[max(i-1, 0)]; {
		case i == 0 && step.At != 0:
			err = ErrInvalid.Errorf("the first is at %v; it must be at 0s", step.At)
		case i > 0 && step.At == before.At:
			err = ErrInvalid.Errorf("two are at %v", step.At)
		case !(step.Value >= 0 && step.Value <= unbounded):
			err = ErrInvalid.Errorf("%v is not from 0 to 1e9", step.Value)
		case loosens == rising && step.Value < before.Value:
			err = ErrInvalid.Errorf("falls from %v to %v at %v; a schedule may only loosen, so a maximum rises",
				before.Value, step.Value, step.At)
		case loosens == falling && step.Value > before.Value:
			err = ErrInvalid.Errorf("rises from %v to %v at %v; a schedule may only loosen, so a minimum falls",
				before.Value, step.Value, step.At)
		}
		if err != nil {
			return err.In("steps")
		}
	}
	return nil
}

// checkMaximum takes nil for no limit.
func (w *Window) checkMaximum() *Error {
	if w == nil {
		return nil
	}
	if w.Steps.IsZero() && w.Start > w.Max {
		return ErrInvalid.Errorf("starts at %v, above its max of %v; a schedule may only loosen", w.Start, w.Max)
	}
	return w.checkSteps(rising)
}

// checkMinimum wants a count from low to high. It takes nil for no limit.
func (w *Window) checkMinimum(low, high int) *Error {
	if w == nil {
		return nil
	}
	values := []float64{w.After(0)}
	if w.Steps.IsZero() && (w.Start > w.Max || w.Final() != w.Start) {
		return ErrInvalid.Errorf("a minimum may only fall, by steps, such as {steps: {0s: %d, 1m: %d}}", high, low)
	}
	for step := range w.Steps.All() {
		values = append(values, step.Value)
	}
	for _, n := range values {
		if n != math.Trunc(n) || n < float64(low) || n > float64(high) {
			return ErrInvalid.Errorf("%v is not a whole number from %d to %d", n, low, high)
		}
	}
	return w.checkSteps(falling)
}
