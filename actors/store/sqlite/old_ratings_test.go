package sqlite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// startOnFormat2 runs an engine on the kept store of format 2, after some statements of that format.
func startOnFormat2(t *testing.T, statements, rules string) (*actors.Engine, store.Store) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, databaseFile), must(os.ReadFile("testdata/format2.db")), 0o600))
	alter(dir, statements)
	handle := opened(t, dir)
	engine := must(actors.Start(t.Context(), actors.Options{Store: handle, Rules: must(domain.ParseRules([]byte(rules)))}))
	t.Cleanup(func() { must(0, engine.Close()) })
	return engine, store.Unwrap(handle)
}

func TestRatingsOfFormat2JoinTheLadder(t *testing.T) {
	engine, _ := startOnFormat2(t, fmt.Sprintf(`
		INSERT INTO ratings VALUES ('imported', 'old', 'old', 1700, 0, 0, -1700, 1), ('since', 'old', 'old', 1800, 0, 1, -1800, 2),
			('new', 'old', 'old', 1900, 200, 1, -1300, 1);
		INSERT INTO history VALUES ('imported', 'old', 1, 1, 5, '', 1700, 1700), ('new', 'old', 1, 1, 5000, 'm', 1884, 1900),
			('since', 'old', 1, 1, 5, '', 1784, 1784), ('since', 'old', 2, 2, %d, 'm', 1784, 1800)`, time.Now().UnixNano(),
	), "queues: {duel: {team_size: 1}, old: {team_size: 1}, fresh: {team_size: 1}}")
	if got := fmt.Sprint(engine.Rules().Models()); got != "map[duel:openskill fresh:adaptive old:elo]" {
		t.Errorf("got %s", got)
	}
	for want, filter := range map[string]actors.RatingFilter{
		"new true, since false, imported false": {}, "since false": {ActiveWithin: time.Hour},
	} {
		page, _, err := engine.Ratings(t.Context(), "old", filter)
		var rows []string
		for _, r := range must(page, err) {
			rows = append(rows, fmt.Sprint(r.ID, " ", r.Provisional))
		}
		if got := strings.Join(rows, ", "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRatingsOfFormat2AreShelvedByTheirGames(t *testing.T) {
	const most = 1010
	_, kept := startOnFormat2(t, fmt.Sprintf(`
		WITH RECURSIVE counts (n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM counts WHERE n < %d)
		INSERT INTO ratings SELECT 'p' || n, 'old', 'old', 1500, 0, n, -1500, 1 FROM counts`, most), fixtureRules)
	for games := range most + 1 {
		if got := must(kept.Count(t.Context(), store.Board{Pool: "old", MinGames: games})); got != most+1-games {
			t.Fatalf("%d have %d games or more", got, games)
		}
	}
}

func TestAnEarlierTicketOfFormat2StartsNoRating(t *testing.T) {
	engine, kept := startOnFormat2(t, `
		INSERT INTO players VALUES ('ari', 7, 0, CAST('{"id":"ari","version":7,"seen":"2026-01-01T00:00:00Z",
			"starts":[{"pool":"duel","mmr":3000}]}' AS BLOB))`, fixtureRules)
	if ratings := must(engine.Player(t.Context(), "ari")).Ratings; len(ratings) > 0 {
		t.Errorf("got %v", ratings)
	}
	must(0, kept.Compact(t.Context(), store.Horizon{Players: time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)}))
	if p := must(kept.Players(t.Context(), "ari"))[0]; p != nil {
		t.Errorf("a player who is long gone is kept as %+v", p)
	}
}
