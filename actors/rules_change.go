package actors

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// countFor is how long a change of rules is put off to count the tickets that it ends.
const countFor = 2 * time.Second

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
	if e.inForce.Load().version > 0 { // an engine that stored none at its start never does
		err := store.ErrConflict
		for errors.Is(err, store.ErrConflict) {
			err = e.storeNextRules(ctx, d, bases, isGiven)
		}
		if err != nil {
			return 0, err
		}
	}
	e.enforce(ctx, d)
	if e.member != nil {
		backoff.Sleep(ctx, 2*rulesEvery) // so that a caller's next request finds them on any healthy node
	}
	return d.version, nil
}

// storeNextRules makes one try. Rules that are not given leave the record of those that last were.
func (e *Engine) storeNextRules(ctx context.Context, d *edition, bases []int, isGiven bool) error {
	stored, err := e.latestRules(ctx, bases)
	if err != nil {
		return err
	}
	if isGiven || stored == nil {
		return e.storeRules(ctx, d, stored, string(d.text))
	}
	return e.storeRules(ctx, d, stored, stored.Given)
}

// misfits counts the live tickets that some rules would end. After an error it returns its count so far.
func (e *Engine) misfits(ctx context.Context, rules domain.Rules) (total int, err error) {
	keys, err := e.store.Regions(ctx)
	if err != nil {
		return 0, err
	}
	for _, key := range keys {
		_, was, _ := e.currentRules().Queue(key.Queue)
		_, next, _ := rules.Queue(key.Queue)
		if reflect.DeepEqual(was, next) {
			continue
		}
		n, err := e.misfitsIn(ctx, key, rules)
		total += n
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

func (e *Engine) misfitsIn(ctx context.Context, key store.Key, rules domain.Rules) (n int, err error) {
	page := store.Filter{Key: key, Live: true, Limit: 5000}
	for {
		tickets, err := e.store.ListTickets(ctx, page)
		if err != nil {
			return n, err
		}
		n += region.Misfits(rules, tickets)
		if len(tickets) < page.Limit {
			return n, nil
		}
		page.After = tickets[len(tickets)-1].ID
	}
}
