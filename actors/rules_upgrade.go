package actors

import (
	"strings"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// changedDefaults are the prices that a store of format 2 filled in with another value than today's.
var changedDefaults = []struct {
	price func(*domain.CreditRules) *float64
	was   float64
}{
	{func(c *domain.CreditRules) *float64 { return &c.GapUnit }, 8},
	{func(c *domain.CreditRules) *float64 { return &c.LatencyUnit }, 12},
	{func(c *domain.CreditRules) *float64 { return &c.Secondary }, 2.4},
	{func(c *domain.CreditRules) *float64 { return &c.Autofill }, 7},
	{func(c *domain.CreditRules) *float64 { return &c.Worth }, 0.62},
}

// guardsOldChange reports whether the given rules date from format 2, and a change has replaced them since.
// Rules are stored with every key, and that format had no placement_games.
func guardsOldChange(stored *store.Rules) bool {
	return !strings.Contains(stored.Given, "placement_games:") && stored.Given != string(stored.Text)
}

// withNewDefaults returns old rules with today's default wherever they have the old one and new rules have today's.
// A file that nobody edited would otherwise look new after an upgrade, and undo a change that was made since.
func withNewDefaults(old, rules domain.Rules) domain.Rules {
	old = old.Clone()
	defaults := domain.DefaultQueue().Credit
	for name, before := range old.Queues {
		now := rules.Queues[name]
		if now == nil {
			continue
		}
		for _, d := range changedDefaults {
			if *d.price(&before.Credit) == d.was && *d.price(&now.Credit) == *d.price(&defaults) {
				*d.price(&before.Credit) = *d.price(&defaults)
			}
		}
	}
	return old
}
