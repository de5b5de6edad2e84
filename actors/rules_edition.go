package actors

import (
	"bytes"
	"context"
	"sync"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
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
	if len(text) == 0 {
		return false
	}
	if bytes.Equal(d.text, text) {
		return true
	}
	other, err := readEdition(text)
	return err == nil && bytes.Equal(d.text, other.text)
}
