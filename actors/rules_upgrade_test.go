package actors_test

import (
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
)

func TestAnUpgradeWithTheSameFileUndoesNoChangeOfRules(t *testing.T) {
	const oldPrices = "credit: {gap_unit: 8, latency_unit: 12, secondary: 2.4, autofill: 7, worth: 0.62}"
	text := func(keys string) string { return "queues: {ranked: {rating: elo, " + keys + "}}" }
	given, changed := text(oldPrices), text("patience: 5s, "+oldPrices)
	for name, c := range map[string]struct {
		given, inForce, file string
		patience             time.Duration
		gapUnit              float64
	}{
		"a file that leaves the prices out": {given, changed, "", 5 * time.Second, 8},
		"a file that spells them out":       {given, changed, oldPrices, 5 * time.Second, 8},
		"a file that has one of them":       {given, changed, "credit: {gap_unit: 8}", 5 * time.Second, 8},
		"a file with another price":         {given, changed, "credit: {gap_unit: 9}", 12 * time.Second, 9},
		"a file with another key":           {given, changed, "patience: 20s", 20 * time.Second, 7},
		"no change to undo":                 {given, given, "", 12 * time.Second, 7},
		"prices that were taken out since":  {text("placement_games: 5, " + oldPrices), changed, "", 12 * time.Second, 7},
	} {
		records := store.NewMemory(true)
		stored := &store.Rules{Version: 1, Text: []byte(c.inForce), Given: c.given}
		must(0, records.Commit(t.Context(), &store.Batch{Rules: stored}))
		engine := must(actors.Start(t.Context(), actors.Options{Rules: rules(c.file), Store: store.Wrap(records), Logger: quiet}))
		if q := engine.Rules().Queues["ranked"]; q.Patience != c.patience || q.Credit.GapUnit != c.gapUnit {
			t.Errorf("%s: patience is %v and gap_unit %v, want %v and %v", name, q.Patience, q.Credit.GapUnit, c.patience, c.gapUnit)
		}
		must(0, engine.Close())
	}
}
