package domain

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/muster/muster/domain/strictyaml"
	"go.yaml.in/yaml/v3"
)

// ParseRules reads and checks a rules file. A key left out keeps its default.
// An error names the line and the key, and matches [ErrInvalid] or [ErrTooLarge].
func ParseRules(text []byte) (Rules, error) {
	if len(text) > MaxRulesBytes {
		return Rules{}, ErrTooLarge.Errorf("the rules are over the limit of 1 MiB")
	}
	var rules Rules
	lines, err := strictyaml.Decode(text, &rules, DefaultQueue(), wholePlane)
	if err != nil {
		return Rules{}, ErrInvalid.Errorf("%v", err)
	}
	if rules.Queues == nil {
		return DefaultRules(), nil
	}
	for name, q := range rules.Queues {
		q.settle(name, func(key string) bool { return lines["queues."+name+"."+key] > 0 })
	}
	if wrong, ok := errors.AsType[*Error](rules.Check()); ok {
		return Rules{}, fmt.Errorf("line %d: %w", lines.Of(wrong.Field), wrong)
	}
	return rules, nil
}

// settle fills in the defaults that follow from other keys, and evens out spellings.
func (q *Queue) settle(name string, given func(key string) bool) {
	if given("team_size") && !given("roles") {
		q.Roles = nil
	}
	if !given("max_party") {
		q.MaxParty = max(1, min(q.MaxParty, q.Seats()))
	}
	q.RatingPool = cmp.Or(strings.TrimSpace(q.RatingPool), name)
	for i, role := range q.Roles {
		earlier, _ := spelling(q.Roles[:i], role)
		q.Roles[i] = cmp.Or(earlier, strings.TrimSpace(role))
	}
	for i, region := range q.Regions {
		q.Regions[i] = strings.TrimSpace(region)
	}
}

// WriteYAML writes the rules as a file that [ParseRules] reads back, with every key.
func (r Rules) WriteYAML(w io.Writer) error {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(r), encoder.Close()); err != nil {
		return err
	}
	_, err := text.WriteTo(w)
	return err
}
