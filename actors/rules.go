package actors

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// rulesEvery is how often a node looks for rules that another has stored.
const rulesEvery = 100 * time.Millisecond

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
