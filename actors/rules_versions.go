package actors

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// RulesVersions lists the last 100 versions of the rules, newest first. In virtual time no rules are stored.
func (e *Engine) RulesVersions(ctx context.Context) (_ []domain.RulesVersion, err error) {
	defer e.settle(ctx, &err)
	return e.store.RulesVersions(ctx)
}

// RulesAt returns one of those versions. [Engine.ChangeRules] brings it back, as a new version.
func (e *Engine) RulesAt(ctx context.Context, version int) (_ domain.Rules, err error) {
	defer e.settle(ctx, &err)
	text, err := e.store.RulesText(ctx, version)
	if err != nil {
		return domain.Rules{}, err
	}
	if text == nil {
		const missing = "there is no version %d of the rules; the last %d are kept, and version %d is in force"
		return domain.Rules{}, domain.ErrNotFound.Errorf(missing, version, store.KeptVersions, e.inForce.Load().version)
	}
	d, err := readEdition(text)
	if err != nil {
		return domain.Rules{}, domain.ErrNotFound.Errorf("this release cannot read version %d: %v", version, err)
	}
	return d.Rules, nil
}
