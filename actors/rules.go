package actors

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	// rulesEvery is how often a node looks for rules that another has stored.
	rulesEvery = 100 * time.Millisecond
	// countFor is how long a change of rules is put off to count the tickets that it ends.
	countFor = 2 * time.Second
)

// An edition is one version of the rules, ready for use.
type edition struct {
	domain.Rules
	version int
	text    []byte
	// models has that of each pool that they rate in.
	models map[string]domain.RatingModel
	// standIn marks rules that nobody has held to the store, which bind no pool.
	standIn bool
	// idlePools has those that were warned of.
	idlePools sync.Map
}

// newEdition takes any pool that the rules give no model for a new one.
func newEdition(rules domain.Rules) (*edition, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	rules = rules.WithModels(nil)
	for name, q := range rules.Queues {
		if q.RatingPool == "" {
			q.RatingPool = name
		}
	}
	var text bytes.Buffer
	err := rules.WriteYAML(&text)
	return &edition{Rules: rules, text: text.Bytes(), models: rules.Models()}, err
}

// editionOf is [newEdition] with the models that pools have in the store. It also returns the stored rules, or nil.
func (e *Engine) editionOf(ctx context.Context, rules domain.Rules) (*edition, *store.Rules, error) {
	if err := rules.Check(); err != nil {
		return nil, nil, err
	}
	ctx, cancel := store.Within(ctx)
	defer cancel()
	stored, err := e.store.Rules(ctx, 0)
	if err != nil {
		return nil, nil, err
	}
	rules, err = e.withModels(ctx, rules, stored)
	if err != nil {
		return nil, nil, err
	}
	d, err := newEdition(rules)
	return d, stored, err
}

// wereGiven reports whether some rules are those of the last start or reload, whatever models their pools have since.
func wereGiven(rules domain.Rules, stored *store.Rules) bool {
	if stored == nil {
		return false
	}
	last, err := readEdition([]byte(stored.Given))
	if err != nil {
		return false
	}
	again, err := newEdition(rules.WithModels(last.models))
	if err == nil && guardsOldChange(stored) {
		last, err = newEdition(withNewDefaults(last.Rules, rules))
	}
	return err == nil && bytes.Equal(again.text, last.text)
}

func readEdition(text []byte) (*edition, error) {
	rules, err := domain.ParseRules(text)
	if err != nil {
		return nil, err
	}
	return newEdition(rules)
}

// is reports whether some text has these rules, though an earlier release may have written it with fewer keys.
func (d *edition) is(text []byte) bool {
	if len(text) == 0 || bytes.Equal(d.text, text) {
		return len(text) > 0
	}
	other, err := readEdition(text)
	return err == nil && bytes.Equal(d.text, other.text)
}

// Rules returns a copy of the rules in force.
func (e *Engine) Rules() domain.Rules { return e.currentRules().Clone() }

// VersionedRules is [Engine.Rules] with their version, which counts from 1.
// In virtual time no rules are stored, and it is 0.
func (e *Engine) VersionedRules() (rules domain.Rules, version int) {
	d := e.inForce.Load()
	return d.Clone(), d.version
}

func (e *Engine) currentRules() domain.Rules { return e.inForce.Load().Rules }

// openRules settles which rules an engine starts with. The given ones do if
// they are not those given last time, so that a restart undoes no [Engine.ChangeRules].
func (e *Engine) openRules(ctx context.Context, rules domain.Rules, storing bool) error {
	for {
		given, stored, err := e.editionOf(ctx, rules)
		switch {
		case err != nil:
			return err
		case !storing:
		case stored == nil && e.options.idle:
			given.standIn = true
		case stored == nil, e.options.Rules.Queues != nil && !wereGiven(rules, stored):
			err := e.storeRules(ctx, given, stored, string(given.text))
			if errors.Is(err, store.ErrConflict) {
				continue
			}
			if err != nil {
				return err
			}
		case given.is(stored.Text):
			given.version = stored.Version
		default:
			e.options.Logger.Info("following the stored rules", "version", stored.Version)
			return e.followRules(ctx)
		}
		e.enforce(ctx, given)
		return nil
	}
}

// storeRules makes an edition the version after the stored one, which may be nil, unless they are the same.
func (e *Engine) storeRules(ctx context.Context, d *edition, stored *store.Rules, given string) error {
	next := &store.Rules{Version: 1, Text: d.text, Given: given}
	if stored != nil {
		d.version = stored.Version
		next.Version = stored.Version + 1
		if d.is(stored.Text) && given == stored.Given {
			return nil
		}
	}
	d.version = next.Version
	return e.store.Commit(ctx, &store.Batch{At: e.now(), Rules: next})
}

// followRules takes up any rules that are newer than those in force.
func (e *Engine) followRules(ctx context.Context) error {
	stored, err := e.store.Rules(ctx, e.inForce.Load().version)
	if stored == nil {
		return err
	}
	d, err := readEdition(stored.Text)
	if err != nil {
		return fmt.Errorf("%w, version %d: %w", errUnreadRules, stored.Version, err)
	}
	d.version = stored.Version
	e.enforce(ctx, d)
	return nil
}

var errUnreadRules = errors.New("this release cannot read the stored rules")

// enforce puts an edition in force, unless a later one is.
func (e *Engine) enforce(ctx context.Context, d *edition) {
	_ = e.readLearned(ctx, d) // the next look at the store makes up for a failure
	for swapped := false; !swapped; {
		was := e.inForce.Load()
		if was.version > d.version {
			return
		}
		swapped = e.inForce.CompareAndSwap(was, d)
	}
	for _, r := range e.host.Regions() {
		// A region that fails to reload now does so on its next message.
		_, _ = r.Call(ctx, &call.Wake{})
	}
}

// SetRules replaces the rules, for every node, as a start with other [Options.Rules] would. Tickets keep their
// waits, and those that the new rules refuse are cancelled with a reason. Rules that fail their check change nothing.
func (e *Engine) SetRules(ctx context.Context, rules domain.Rules) error {
	d, _, err := e.editionOf(ctx, rules)
	if err == nil {
		_, err = e.replaceRules(ctx, d, nil, true)
	}
	return err
}

// ReloadRules treats rules as a start treats [Options.Rules]. It is [Engine.SetRules] unless they are
// the ones that were given last time, so that reading a file again undoes no [Engine.ChangeRules].
func (e *Engine) ReloadRules(ctx context.Context, rules domain.Rules) (changed bool, err error) {
	defer e.settle(ctx, &err)
	d, stored, err := e.editionOf(ctx, rules)
	if err != nil || wereGiven(rules, stored) {
		return false, err
	}
	_, err = e.replaceRules(ctx, d, nil, true)
	return err == nil, err
}

// A RulesChange says how [Engine.ChangeRules] goes about it.
type RulesChange struct {
	// IfVersion, if set, refuses the change with [domain.ErrStaleRules] unless that version is the latest.
	IfVersion int
	// IfAnyVersion is IfVersion for several versions, of which any will do.
	IfAnyVersion []int
	// DryRun changes nothing.
	DryRun bool
}

// bases lists the versions that the change may replace. If there are none, it may replace any.
func (c RulesChange) bases() []int {
	if c.IfVersion == 0 {
		return c.IfAnyVersion
	}
	return append([]int{c.IfVersion}, c.IfAnyVersion...)
}

// A RulesOutcome is what a change of rules did, or would do.
type RulesOutcome struct {
	// Version is the one in force afterwards. The same rules again make no new one.
	Version int
	// Ending counts the live tickets that the new rules refuse. Only a dry run counts for more than two seconds.
	Ending int
	// Warnings tell of what the change may not mean to do, such as leaving a pool of ratings for an empty one.
	Warnings []string
}

// ChangeRules is [Engine.SetRules] for rules that also outlast a restart with unchanged [Options.Rules].
func (e *Engine) ChangeRules(
	ctx context.Context, rules domain.Rules, change RulesChange,
) (outcome RulesOutcome, err error) {
	defer e.settle(ctx, &err)
	d, _, err := e.editionOf(ctx, rules)
	if err != nil {
		return outcome, err
	} else if len(d.text) > domain.MaxRulesBytes {
		return outcome, domain.ErrTooLarge.Errorf("written out with their defaults, the rules are over the limit of 1 MiB")
	}
	outcome.Warnings, err = e.poolWarnings(ctx, d.Rules)
	if err != nil {
		return outcome, err
	}
	if change.DryRun {
		stored, err := e.latestRules(ctx, change.bases())
		if stored != nil {
			outcome.Version = stored.Version
		}
		if err == nil {
			outcome.Ending, err = e.misfits(ctx, d.Rules)
		}
		return outcome, err
	}
	counting, cancel := context.WithTimeout(ctx, countFor)
	defer cancel()
	outcome.Ending, _ = e.misfits(counting, d.Rules) // the change matters more than its count
	outcome.Version, err = e.replaceRules(ctx, d, change.bases(), false)
	return outcome, err
}

func (e *Engine) latestRules(ctx context.Context, bases []int) (*store.Rules, error) {
	stored, err := e.store.Rules(ctx, 0)
	if stored != nil && len(bases) > 0 && !slices.Contains(bases, stored.Version) {
		const advice = "read them again, and redo the change"
		return nil, domain.ErrStaleRules.Errorf("the rules are now at version %d; %s", stored.Version, advice)
	}
	return stored, err
}

func (e *Engine) replaceRules(ctx context.Context, d *edition, bases []int, isGiven bool) (version int, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*store.Patience)
	defer cancel()
	for done := e.inForce.Load().version == 0; !done; { // an engine that stored none at its start never does
		stored, err := e.latestRules(ctx, bases)
		if err == nil && (isGiven || stored == nil) {
			err = e.storeRules(ctx, d, stored, string(d.text))
		} else if err == nil {
			err = e.storeRules(ctx, d, stored, stored.Given)
		}
		done = err == nil
		if !done && !errors.Is(err, store.ErrConflict) {
			return 0, err
		}
	}
	e.enforce(ctx, d)
	if e.member != nil {
		backoff.Sleep(ctx, 2*rulesEvery) // so that a caller's next request finds them on any healthy node
	}
	return d.version, nil
}

// misfits counts the live tickets that some rules would end.
func (e *Engine) misfits(ctx context.Context, rules domain.Rules) (n int, err error) {
	const page = 5000
	keys, err := e.store.Regions(ctx)
	for _, key := range keys {
		_, was, _ := e.currentRules().Queue(key.Queue)
		_, next, _ := rules.Queue(key.Queue)
		for f, more := (store.Filter{Key: key, Live: true, Limit: page}), !reflect.DeepEqual(was, next); more; {
			tickets, err := e.store.ListTickets(ctx, f)
			if err != nil {
				return n, err
			}
			n += region.Misfits(rules, tickets)
			more = len(tickets) == page
			if more {
				f.After = tickets[page-1].ID
			}
		}
	}
	return n, err
}
