// Package flexmatch translates a rule set of Amazon GameLift FlexMatch into a rules file.
//
// A rule becomes built-in constraints where those say just what it does, since the search can prune by them.
// Any other becomes an expression, beside whatever built-in bound follows from it. A translation is never looser than
// its source. Where it is stricter, a note says so.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package flexmatch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// Options are for [Import]. Each may be left out.
type Options struct {
	// Queue names the one queue of the result. The default is "imported".
	Queue string
	// MMR names the attribute that tickets will give as mmr, and not as a tag.
	MMR string
}

// Import returns a rules file, and notes on where it departs from the rule set,
// which the file also has as comments. An error matches [domain.ErrInvalid] or
// [domain.ErrTooLarge], and names every rule that cannot be translated.
func Import(ruleSet []byte, o Options) (rules []byte, notes []string, err error) {
	source, err := parse(ruleSet)
	if err != nil {
		return nil, nil, err
	}
	t := &translation{source: source, name: cmp.Or(o.Queue, "imported"), queue: unlimited()}
	if err := t.check(); err != nil {
		return nil, nil, invalid("the queue's name: %v", err)
	}
	attributes := func() error { return t.attributes(o.MMR) }
	for _, step := range []func() error{attributes, t.nameSides, t.expansions, t.teams, t.settings, t.rules, t.balance} {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	rules, err = t.write()
	if err != nil {
		return nil, nil, err
	}
	return rules, t.notes, nil
}

// A translation is a queue that is being built from a rule set.
type translation struct {
	source *ruleSet
	name   string
	queue  *domain.Queue
	// sides are in the queue's order.
	sides sides
	// steps holds each expansion by its target.
	steps map[target][]domain.Step
	// boundsPing is set once a rule has given max_ping.
	boundsPing bool
	notes      []string
}

// unlimited returns a queue that holds no legal match back, by a window or by a price.
func unlimited() *domain.Queue {
	q := domain.DefaultQueue()
	q.MMRWindow = domain.Fixed(domain.MaxMMR)
	q.LatencyWindow = domain.Fixed(domain.MaxLatencyMS)
	q.Patience = time.Millisecond
	q.Rating = domain.RatingNone
	return q
}

func invalid(format string, args ...any) error { return domain.ErrInvalid.Errorf(format, args...) }

func (t *translation) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
}

// check returns what is wrong with the queue so far.
func (t *translation) check() error {
	err := domain.Rules{Queues: map[string]*domain.Queue{t.name: t.queue}}.Check()
	if wrong, ok := errors.AsType[*domain.Error](err); ok {
		wrong.Field = strings.TrimPrefix(wrong.Field, "queues."+t.name+".")
	}
	return err
}

// add gives a constraint a name that no other has, and adds it to the queue.
func (t *translation) add(name string, constraint domain.Constraint) {
	constraint.Name = name
	taken := func(other domain.Constraint) bool { return domain.Fold(other.Name) == domain.Fold(constraint.Name) }
	for n := 2; slices.ContainsFunc(t.queue.Constraints, taken); n++ {
		constraint.Name = fmt.Sprint(name, " ", n)
	}
	if constraint.Within == domain.WithinMatch {
		constraint.Within = ""
	}
	t.queue.Constraints = append(t.queue.Constraints, constraint)
}

// settings translates what belongs to no rule.
func (t *translation) settings() error {
	a := t.source.Algorithm
	switch strings.ToLower(a.ExpansionAgeSelection) {
	case "", "newest":
		t.queue.RelaxBy = domain.RelaxByNewest
	case "oldest":
	default:
		return invalid("algorithm.expansionAgeSelection: %.64q is not newest or oldest", a.ExpansionAgeSelection)
	}
	if a.BatchingPreference != "" || len(a.SortByAttributes) > 0 {
		t.note("algorithm.batchingPreference is left out as a preference: Muster prefers close ratings and low pings")
	}
	if a.BackfillPriority != "" {
		t.note("algorithm.backfillPriority is left out as a preference: Muster fills open seats first, at a like price")
	}
	if t.source.AcceptanceRequired {
		timeout := t.source.AcceptanceTimeoutSeconds
		if timeout == nil || *timeout <= 0 {
			return invalid("acceptanceRequired needs acceptanceTimeoutSeconds")
		}
		t.queue.ReadyCheck = timeout.seconds()
		t.queue.Cooldown.First = 0
	}
	return t.check()
}

// balance has the teams' means of the balanced attribute made as even as they can be. Those of mmr always are.
func (t *translation) balance() error {
	name := t.source.Algorithm.BalancedAttribute
	if name == "" || t.queue.Teams == 1 {
		return nil
	}
	a := t.attributeNamed(name)
	if a == nil || a.Type != typeNumber {
		return invalid("algorithm.balancedAttribute: playerAttributes has no number %.64q", name)
	}
	if a.isMMR {
		return nil
	}
	tag := t.tagOf(property{attribute: a, functions: []string{"avg"}}, domain.ByMean)
	t.add("balancedAttribute", domain.Constraint{Level: tag, Max: new(domain.Fixed(0)), Cost: 1})
	if err := t.check(); err != nil {
		return invalid("algorithm.balancedAttribute: %v", err)
	}
	return nil
}
