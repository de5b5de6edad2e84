package actors_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func startOn(t *testing.T, options actors.Options, rules string) *actors.Engine {
	if rules != "" {
		options.Rules = must(domain.ParseRules([]byte("queues: " + rules)))
	}
	e := must(actors.Start(t.Context(), options))
	t.Cleanup(func() { _ = e.Close() })
	return e
}

func TestALeaderboard(t *testing.T) {
	e := startOn(t, actors.Options{}, "{elo: {team_size: 1, rating: elo}, skill: {team_size: 1, rating: openskill}}")
	ratings := []domain.PlayerRating{
		{ID: "lucky", Rating: domain.Rating{MMR: 2100, Uncertainty: 450, Games: 1}}, {ID: "unseen", Rating: domain.Rating{MMR: 2200}},
	}
	for i := range 5 {
		ratings = append(ratings, domain.PlayerRating{ID: fmt.Sprint("p", i), Rating: domain.Rating{MMR: float64(1900 - i/2*100), Uncertainty: 60, Games: 50}})
	}
	must(0, errors.Join(e.SetRatings(t.Context(), "elo", ratings), e.SetRatings(t.Context(), "SKILL", ratings)))
	for _, c := range []struct {
		pool   string
		filter actors.RatingFilter
		want   string
	}{
		{"elo", actors.RatingFilter{Limit: 3}, "1unseen 2lucky 3p0 | 3p1 5p2 5p3 | 7p4"},
		{"skill", actors.RatingFilter{}, "1p0 1p1 3p2 3p3 5p4 6lucky 7unseen"},
		{"elo", actors.RatingFilter{MinGames: 2, Around: "p2", Limit: 3}, "1p1 3p2 3p3 | 5p4"},
		{"elo", actors.RatingFilter{Around: "p4", Limit: 3}, "5p2 5p3 7p4"},
		{"skill", actors.RatingFilter{Around: "p0", Limit: 6}, "1p0 1p1 3p2 3p3 5p4 6lucky | 7unseen"},
		{"skill", actors.RatingFilter{Around: "unseen", Limit: 1}, "7unseen"},
		{"elo", actors.RatingFilter{ByID: true, Limit: 6}, "0lucky 0p0 0p1 0p2 0p3 0p4 | 0unseen"},
	} {
		var got []string
		for f, more := c.filter, true; more; more = f.After != "" {
			page, next, err := e.Ratings(t.Context(), c.pool, f)
			for _, r := range must(page, err) {
				got = append(got, fmt.Sprint(r.Rank, r.ID))
			}
			f.After, got = next, append(got, "|")
		}
		if text := strings.Join(got[:len(got)-1], " "); text != c.want {
			t.Errorf("%s %+v: got %s, want %s", c.pool, c.filter, text, c.want)
		}
	}
	for f, want := range map[actors.RatingFilter]error{{Around: "nobody"}: domain.ErrNotFound, {After: "p1"}: domain.ErrInvalid, {Around: "lucky", MinGames: 2}: domain.ErrNotFound} {
		if _, _, err := e.Ratings(t.Context(), "elo", f); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", f, err, want)
		}
	}
}

func TestOnlyAPoolThatNoQueueUsesIsDeleted(t *testing.T) {
	var log bytes.Buffer
	ctx := t.Context()
	e := startOn(t, actors.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, "{q: {team_size: 1, rating_pool: old}}")
	must(0, errors.Join(e.SetRating(ctx, "rated", "old", domain.Rating{MMR: 1}), e.SetRating(ctx, "rated", "typo", domain.Rating{MMR: 2})))
	_, _, err := e.CreateTicket(ctx, domain.TicketRequest{Region: "KR", Players: []domain.Player{{ID: "started", MMR: new(900.0)}}})
	if err := must(e.DeletePool(ctx, "OLD"), err); !errors.Is(err, domain.ErrWrongState) {
		t.Errorf("got %v", err)
	}
	must(0, e.SetRules(ctx, must(domain.ParseRules([]byte("queues: {q: {team_size: 1, rating_pool: new}}")))))
	must(0, errors.Join(e.DeletePool(ctx, "OLD"), e.DeletePool(ctx, "old")))
	rated := must(e.Player(ctx, "rated"))
	if got := fmt.Sprint(must(e.Pools(ctx)), rated.Ratings, len(rated.RecentChanges), must(e.Player(ctx, "started")).Ratings); got != "[{new 0 [q]} {typo 1 []}] map[typo:{2 0 0 false true }] 1 map[]" {
		t.Errorf("got %s", got)
	}
	if must(0, e.Close()); !strings.Contains(log.String(), "pool=typo") {
		t.Errorf("no warning in: %s", &log)
	}
}

func TestStoredRules(t *testing.T) {
	const file, edited = "{a: {team_size: 2}}", "{b: {team_size: 2}}"
	ctx, options := t.Context(), actors.Options{Store: store.Wrap(store.NewMemory(true))}
	e := startOn(t, options, file)
	want := func(want string) {
		t.Helper()
		if rules, version := e.VersionedRules(); fmt.Sprint(rules.Names(), version) != want {
			t.Errorf("got %v at version %d, want %s", rules.Names(), version, want)
		}
	}
	_, _, err := e.CreateTicket(ctx, domain.TicketRequest{ID: "t", Region: "KR", Players: []domain.Player{{ID: "p"}}})
	put := must(domain.ParseRules([]byte("queues: {put: {team_size: 1}}")))
	dry := must(e.ChangeRules(ctx, must(put, err), actors.RulesChange{DryRun: true}))
	want("[a] 1")
	done, again := must(e.ChangeRules(ctx, put, actors.RulesChange{IfVersion: 1})), must(e.ChangeRules(ctx, put, actors.RulesChange{}))
	if got := fmt.Sprint(dry, done, again, must(e.Ticket(ctx, "t")).Reason); got != "{1 1 []} {2 1 []} {2 0 []}queue_removed" {
		t.Errorf("got %s", got)
	}
	if _, err := e.ChangeRules(ctx, domain.DefaultRules(), actors.RulesChange{IfVersion: 1}); !errors.Is(err, domain.ErrStaleRules) {
		t.Errorf("a lost update gave %v", err)
	}
	for _, start := range [][2]string{{file, "[put] 2"}, {"", "[put] 2"}, {edited, "[b] 3"}, {edited, "[b] 3"}} {
		must(0, e.Close())
		e = startOn(t, options, start[0])
		want(start[1])
	}
}
