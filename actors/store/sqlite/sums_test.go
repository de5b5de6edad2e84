package sqlite

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/store/storetest"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

func TestDamagedSumsCostOnlyThemselves(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	kept := store.Unwrap(opened(t, dir))
	told := 0
	kept.OnDamage(func(error) { told++ })
	add := func(parts ...sums.Part) { must(0, kept.Commit(ctx, &store.Batch{Sums: parts})) }
	add(storetest.Created(1, 0, "duel", "KR"), storetest.Created(10, 0, "duel", "JP"))
	must(0, kept.Compact(ctx, store.Horizon{}))
	add(storetest.Created(100, 0, "duel", "JP"))
	alter(dir, "UPDATE hours SET body = x'ff' WHERE region = 'JP'; INSERT INTO tallies VALUES (1, 'nonsense')")

	for range 2 { // before a compaction, and after
		var total sums.Sums
		must(0, kept.Sums(ctx, sums.Filter{Until: time.Now().AddDate(100, 0, 0)}, func(p sums.Part) { total.Add(p.Sums) }))
		if total[sums.Tickets] != 101 {
			t.Errorf("%d tickets are left", total[sums.Tickets])
		}
		must(0, kept.Compact(ctx, store.Horizon{}))
	}
	aside := must(rows.Collect(ctx, kept.(rows.Querier), rows.Column[string], "SELECT source FROM damaged"))
	if len(aside) != 2 || told != 3 {
		t.Errorf("%v are set aside, and damage was told %d times", aside, told)
	}
}

func TestTheRulesOfFormat2AreAVersion(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	must(0, os.WriteFile(filepath.Join(dir, databaseFile), must(os.ReadFile("testdata/format2.db")), 0o600))
	engine := must(actors.Start(ctx, actors.Options{Store: opened(t, dir), Rules: domain.DefaultRules()}))
	defer engine.Close()
	versions := must(engine.RulesVersions(ctx))
	if len(versions) != 2 || versions[0].At.IsZero() || !versions[1].At.IsZero() {
		t.Fatalf("the versions are %+v", versions)
	}
	if earlier := must(engine.RulesAt(ctx, versions[1].Version)); earlier.Queues["duel"].Rating != domain.RatingOpenSkill {
		t.Errorf("the earlier rules are %+v", earlier.Queues["duel"])
	}
}
