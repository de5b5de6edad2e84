// Package flexmatch translates a rule set of Amazon GameLift FlexMatch into a
// rules file. It recognises the shapes that rules take, and evaluates none. A
// translation may be stricter than its source, and then says so; a rule that it
// would have to loosen is refused.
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
	for _, step := range []func() error{
		func() error { return t.attributes(o.MMR) }, t.expansions, t.teams, t.settings, t.rules, t.balance,
	} {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	if rules, err = t.write(); err != nil {
		return nil, nil, err
	}
	return rules, t.notes, nil
}

// A translation is a queue that is being built from a rule set.
type translation struct {
	source *ruleSet
	name   string
	queue  *domain.Queue
	// mmr is the attribute that tickets give as mmr, as the rule set spells it.
	mmr string
	// steps holds each expansion by its target, until that is translated.
	steps map[target][]domain.Step
	// earliest is the wait before which no match may start.
	earliest time.Duration
	notes    []string
}

// unlimited returns a queue that holds no legal match back, by a window or by a price.
func unlimited() *domain.Queue {
	q := domain.DefaultQueue()
	q.MMRWindow, q.LatencyWindow = domain.Fixed(domain.MaxMMR), domain.Fixed(domain.MaxLatencyMS)
	q.Patience, q.Rating = time.Millisecond, domain.RatingNone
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

func (t *translation) attributes(mmr string) error {
	t.queue.Tags = map[string]domain.Tag{}
	seen := map[string]string{}
	for _, a := range t.source.PlayerAttributes {
		if earlier, again := seen[domain.Fold(a.Name)]; again {
			return invalid("attributes %.64q and %.64q would be one tag, since names of tags ignore letter case", earlier, a.Name)
		}
		seen[domain.Fold(a.Name)] = a.Name
		if mmr != "" && domain.Fold(a.Name) == domain.Fold(mmr) {
			t.mmr = a.Name
		}
		if err := t.attribute(a); err != nil {
			return invalid("attribute %.64q: %v", a.Name, err)
		}
	}
	if mmr != "" && t.mmr == "" {
		return invalid("--mmr: the rule set has no attribute %.64q", mmr)
	}
	return nil
}

// attributeNamed is nil if there is none.
func (t *translation) attributeNamed(name string) *attribute {
	for i := range t.source.PlayerAttributes {
		if a := &t.source.PlayerAttributes[i]; a.Name == name {
			return a
		}
	}
	return nil
}

func (t *translation) attribute(a attribute) error {
	tag, err := a.defaultTag()
	switch {
	case err != nil:
		return err
	case a.Name == t.mmr && a.Type != typeNumber:
		return invalid("is a %s, and --mmr needs a number", a.Type)
	case a.Type == typeMap:
		t.note("attribute %q is left out: a tag cannot be a map, so send it in data", a.Name)
	case tag == nil:
	case a.Name == t.mmr:
		t.queue.StartMMR = *tag.Number
	case slices.ContainsFunc(tag.Values, func(value string) bool { return strings.TrimSpace(value) == "" }):
		t.note("attribute %q is stricter: a tag cannot be empty, so it has no default", a.Name)
	default:
		t.queue.Tags[a.Name] = *tag
	}
	return t.check()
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
		if t.source.AcceptanceTimeoutSeconds == nil || *t.source.AcceptanceTimeoutSeconds <= 0 {
			return invalid("acceptanceRequired needs acceptanceTimeoutSeconds")
		}
		t.queue.ReadyCheck, t.queue.Cooldown.First = t.source.AcceptanceTimeoutSeconds.seconds(), 0
	}
	return t.check()
}
