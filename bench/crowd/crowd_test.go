package crowd

import (
	"context"
	"errors"
	"log/slog"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
	"github.com/muster/muster/domain"
)

// A service has the key "secret", and matches any ten players of a region at once.
func newService(t *testing.T, timeout time.Duration) (*actors.Engine, *httptest.Server) {
	t.Helper()
	return serve(t, domain.DefaultRules(), timeout)
}

func serve(t *testing.T, rules domain.Rules, timeout time.Duration) (*actors.Engine, *httptest.Server) {
	t.Helper()
	for _, q := range rules.Queues {
		wide := domain.Fixed(5000)
		q.Tick, q.Patience, q.Timeout, q.MMRWindow, q.LatencyWindow = 20*time.Millisecond, time.Millisecond, timeout, wide, wide
	}
	engine, err := actors.Start(t.Context(), actors.Options{Rules: rules, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(gateway.New(engine, gateway.Options{APIKey: "secret"}))
	t.Cleanup(func() {
		server.Close()
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	return engine, server
}

// playUntil runs a crowd at a thousand times its speed, until an event is the last.
func playUntil(t *testing.T, engine *actors.Engine, address string, players int, last func(domain.Event) bool) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	events, err := engine.Subscribe(ctx, 0)
	if err != nil {
		t.Fatal(err)
	}
	c := newCrowd(newClient(address, "secret"), engine.Rules(), players)
	c.sleep = func(ctx context.Context, d time.Duration) bool { return sleep(ctx, d/1000) }
	ended := make(chan error, 1)
	go func() {
		defer stop()
		ended <- c.run(ctx)
	}()
	for e, err := events.Next(ctx); err != nil || !last(e); e, err = events.Next(ctx) {
		if err != nil {
			t.Errorf("the event never came: %v", err)
			break
		}
	}
	stop()
	if err := <-ended; err != nil {
		t.Errorf("the crowd failed: %v", err)
	}
}

func TestPlayersQueueAgainAfterEachRatedGame(t *testing.T) {
	engine, server := newService(t, time.Minute)
	var veteran string
	playUntil(t, engine, server.URL, 60, func(e domain.Event) bool {
		if e.Ticket != nil && strings.HasSuffix(e.Ticket.ID, "-4") {
			veteran = e.Ticket.Players[0].ID
		}
		return veteran != ""
	})
	profile, err := engine.Player(t.Context(), veteran)
	if games := profile.Ratings["ranked"].Games; err != nil || games < 3 {
		t.Errorf("%s is on a fourth ticket after %d rated games (%v), want 3", veteran, games, err)
	}
}

func TestAPlayerQueuesAgainAfterATimeout(t *testing.T) {
	engine, server := newService(t, 50*time.Millisecond)
	playUntil(t, engine, server.URL, 1, func(e domain.Event) bool { return e.Ticket != nil && e.Ticket.ID == "t1-3" })
}

func TestARefusalEndsTheCrowdWithItsCause(t *testing.T) {
	_, server := newService(t, time.Minute)
	if err := Play(t.Context(), domain.DefaultRules(), server.URL, "wrong", 10); !errors.Is(err, domain.Code("unauthorized")) {
		t.Errorf("got %v, want unauthorized", err)
	}
}

func TestACrowdHasExactlyItsPlayersEachWithTheirOwnID(t *testing.T) {
	for _, players := range []int{1, 2, 11, 1000, 20_000} {
		if got := len(newCrowd(nil, domain.DefaultRules(), players).partyOf); got != players {
			t.Errorf("%d players have %d ids", players, got)
		}
	}
}

func TestEachGameIsItsRecipe(t *testing.T) {
	for _, name := range Games() {
		text, err := os.ReadFile("../../docs/sample/" + name + ".yaml")
		want, wrong := domain.ParseRules(text)
		if got, missing := Game(name); errors.Join(err, wrong, missing) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("games/%s.yaml differs from the recipe: %v", name, errors.Join(err, wrong, missing))
		}
	}
}

func TestEachGameIsPlayedOverAndOver(t *testing.T) {
	for _, name := range Games() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rules, _ := Game(name)
			engine, server := serve(t, rules, time.Minute)
			playUntil(t, engine, server.URL, 150, func(e domain.Event) bool { return e.Ticket != nil && strings.HasSuffix(e.Ticket.ID, "-3") })
		})
	}
}
