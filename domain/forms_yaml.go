package domain

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/domain/strictyaml"
	"go.yaml.in/yaml/v3"
)

// These are the values that a rules file can write in more than one form.

// ReadYAML reads a number, {start, per_second, max} or {steps}. Of the three, one left out keeps its default.
func (w *Window) ReadYAML(n strictyaml.Node) error {
	if n.IsScalar() {
		err := n.Read(&w.Start)
		*w = Fixed(w.Start)
		return err
	}
	var given struct {
		Start     *float64                  `yaml:"start"`
		PerSecond *float64                  `yaml:"per_second"`
		Max       *float64                  `yaml:"max"`
		Steps     map[time.Duration]float64 `yaml:"steps"`
	}
	if err := n.Read(&given); err != nil {
		return err
	}
	steady := given.Start != nil || given.PerSecond != nil || given.Max != nil
	switch {
	case given.Steps != nil && steady:
		return n.Errorf("give either steps, or start, per_second and max")
	case given.Steps != nil && (len(given.Steps) == 0 || len(given.Steps) > maxSteps):
		return n.Errorf("has %d steps; give from 1 to %d, such as {steps: {0s: 20, 1m: 100}}", len(given.Steps), maxSteps)
	case given.Steps != nil:
		var steps []Step
		for at, value := range given.Steps {
			steps = append(steps, Step{at, value})
		}
		*w = Stepped(steps...)
		return nil
	case *w == Window{}: // a limit that has no default
		if given.Start == nil && given.PerSecond == nil {
			return n.Errorf("needs a number, {start, per_second, max} or {steps}")
		}
		w.Max = unbounded
	}
	w.PerSecond = valueOr(given.PerSecond, w.PerSecond)
	w.Max = valueOr(given.Max, w.Max)
	w.Start = valueOr(given.Start, min(w.Start, max(w.Max, 0)))
	return nil
}

func valueOr(given *float64, otherwise float64) float64 {
	if given == nil {
		return otherwise
	}
	return *given
}

// MarshalYAML writes the shortest of the three forms.
func (w Window) MarshalYAML() (any, error) {
	type steady Window
	if w == Fixed(w.Start) {
		return w.Start, nil
	}
	if w.Steps.IsZero() {
		return steady(w), nil
	}
	steps := &yaml.Node{Kind: yaml.MappingNode}
	for step := range w.Steps.All() {
		steps.Content = append(steps.Content,
			&yaml.Node{Kind: yaml.ScalarNode, Value: step.At.String()},
			&yaml.Node{Kind: yaml.ScalarNode, Value: formatNumber(step.Value)})
	}
	return map[string]*yaml.Node{"steps": steps}, nil
}

// formatNumber adds 0 so that -0 is written as 0.
func formatNumber(n float64) string { return strconv.FormatFloat(n+0, 'f', -1, 64) }

// ReadYAML reads a name, or a side in full.
func (s *Side) ReadYAML(n strictyaml.Node) error {
	type full Side
	if n.IsScalar() {
		return n.Read(&s.Name)
	}
	// In a Side 0 stands for a key left out, so a 0 that is written has to be told from that here.
	const unset = math.MinInt
	s.Count = 1
	s.TeamSize = unset
	if err := n.Read((*full)(s)); err != nil {
		return err
	}
	switch {
	case s.Count == 0:
		return n.Errorf("count: 0 is not from 1 to %d", MaxSeats)
	case s.TeamSize == 0:
		return n.Errorf("team_size: 0 is not from 1 to %d", MaxSeats)
	case s.TeamSize == unset && s.Roles != nil && len(s.Roles) == 0:
		return n.Errorf("has no seats; list its roles, or give team_size")
	case s.TeamSize == unset:
		s.TeamSize = 0
	}
	if s.Count == 1 {
		s.Count = 0
	}
	return nil
}

// MarshalYAML writes a side that has only a name as that name.
func (s Side) MarshalYAML() (any, error) {
	type full Side
	if s.seats() == 0 && s.Count == 0 && s.MinTeamSize == nil {
		return s.Name, nil
	}
	return oneLine(full(s))
}

// MarshalYAML writes a constraint on one line.
func (c Constraint) MarshalYAML() (any, error) {
	type keys Constraint
	return oneLine(keys(c))
}

func oneLine[T any](value T) (*yaml.Node, error) {
	var node yaml.Node
	err := node.Encode(value)
	node.Style = yaml.FlowStyle
	return &node, err
}

// ReadYAML reads a string, a list of strings or a number.
func (t *Tag) ReadYAML(n strictyaml.Node) error {
	switch {
	case n.IsNumber():
		return n.Read(&t.Number)
	case n.IsScalar():
		t.Values = make([]string, 1)
		err := n.Read(&t.Values[0])
		t.Values[0] = strings.TrimSpace(t.Values[0])
		return err
	}
	if !n.IsList() {
		return n.Errorf("needs a string, a list of strings or a number")
	}
	t.List = true
	err := n.Read(&t.Values)
	trimAll(t.Values)
	return err
}

// MarshalYAML writes a string, a list of strings or a number.
func (t Tag) MarshalYAML() (any, error) { return t.bare(), nil }
