package actors_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// An ailingStore reads well, and has each write go through ail while that is set.
type ailingStore struct {
	store.Store
	ail atomic.Pointer[func(context.Context) error]
}

func (s *ailingStore) write(ctx context.Context) error {
	if ail := s.ail.Load(); ail != nil {
		return (*ail)(ctx)
	}
	return nil
}

func (s *ailingStore) Commit(ctx context.Context, b *store.Batch) error {
	if err := s.write(ctx); err != nil {
		return err
	}
	return s.Store.Commit(ctx, b)
}

func (s *ailingStore) Claim(ctx context.Context, key store.Key, node string) (store.Fence, error) {
	if err := s.write(ctx); err != nil {
		return store.Fence{}, err
	}
	return s.Store.Claim(ctx, key, node)
}

func (s *ailingStore) Probe(ctx context.Context) error { return s.write(ctx) }

// bubble runs an engine on the wall clock, inside a bubble that makes it instant.
func bubble(t *testing.T, options actors.Options, test func(*testing.T, *actors.Engine, *ailingStore)) {
	synctest.Test(t, func(t *testing.T) {
		s := &ailingStore{Store: store.NewMemory(true)}
		options.Store, options.Logger = store.Wrap(s), quiet
		e := must(actors.Start(t.Context(), options))
		defer time.Sleep(2 * time.Second) // for Proto.Actor's dead-letter throttle
		defer e.Close()
		test(t, e, s)
	})
}

func createIn(ctx context.Context, e *actors.Engine, id, region string) error {
	_, _, err := e.CreateTicket(ctx, domain.TicketRequest{ID: id, Region: region, Players: []domain.Player{{ID: id, PrimaryRole: "mid"}}})
	return err
}

func metrics(e *actors.Engine) string {
	var text strings.Builder
	e.WriteMetrics(&text)
	return text.String()
}

func TestAFullDiskHidesNothingThatIsWaiting(t *testing.T) {
	bubble(t, actors.Options{}, func(t *testing.T, e *actors.Engine, s *ailingStore) {
		must(0, createIn(t.Context(), e, "a", "KR"))
		s.ail.Store(new(func(context.Context) error { return errors.New("disk full") }))
		if createIn(t.Context(), e, "b", "KR") == nil {
			t.Fatal("a ticket was taken")
		}
		for range 3 {
			waiting, why := must(e.Queues(t.Context()))[0].Tickets, must(e.Explain(t.Context(), "a"))
			if gauge := `muster_waiting_tickets{queue="ranked",region="KR"} 1`; waiting != 1 || why.Summary == "" || !strings.Contains(metrics(e), gauge) {
				t.Errorf("%d waiting, because %q, in\n%s", waiting, why.Summary, metrics(e))
			}
			time.Sleep(time.Second)
		}
		s.ail.Store(nil)
		time.Sleep(time.Second)
		must(0, createIn(t.Context(), e, "b", "KR"))
	})
}

func TestCloseDoesNotWaitOutASilentStore(t *testing.T) {
	bubble(t, actors.Options{}, func(t *testing.T, e *actors.Engine, s *ailingStore) {
		must(0, createIn(t.Context(), e, "a", "KR"))
		s.ail.Store(new(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }))
		var callers sync.WaitGroup
		defer callers.Wait()
		for i := range 10 {
			callers.Go(func() { _ = createIn(t.Context(), e, fmt.Sprint(i), fmt.Sprint("R", i%3)) })
		}
		synctest.Wait()
		began := time.Now()
		if must(0, e.Close()); time.Since(began) > 5*time.Second {
			t.Errorf("it took %v", time.Since(began))
		}
	})
}

func TestCallersWhoGiveUpCannotPassTheLimitOnTickets(t *testing.T) {
	bubble(t, actors.Options{MaxWaiting: 10}, func(t *testing.T, e *actors.Engine, s *ailingStore) {
		s.ail.Store(new(func(context.Context) error { time.Sleep(100 * time.Millisecond); return nil }))
		for i := range 1000 {
			ctx, cancel := context.WithTimeout(t.Context(), 150*time.Millisecond)
			go func() { defer cancel(); _ = createIn(ctx, e, fmt.Sprint(i), fmt.Sprint("R", i%3)) }()
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Second)
		if waiting := must(e.Queues(t.Context()))[0].Tickets; waiting != 10 {
			t.Errorf("%d are waiting", waiting)
		}
	})
}

func TestTheFrontRefusesWhatItCannotHold(t *testing.T) {
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return quiet }))
	s, free := &ailingStore{Store: store.NewMemory(true)}, make(chan struct{})
	w := newWorld(t, actors.Options{System: system, Store: store.Wrap(s)})
	s.ail.Store(new(func(context.Context) error { <-free; return nil }))
	defer close(free)
	system.Root.Send(w.PID(), actors.CreateTicket{Request: w.ticket(1500, "mid")})
	for range 16383 {
		system.Root.Send(w.PID(), actors.GetTicket{ID: "t1"})
	}
	reply := must(system.Root.RequestFuture(w.PID(), actors.GetMatch{ID: "m"}, time.Minute).Result()).(actors.MatchReply)
	w.wantRefusal(reply.Err, domain.ErrOverloaded)
}

func TestRegionsWithNothingToDoGiveUpTheirNames(t *testing.T) {
	bubble(t, actors.Options{}, func(t *testing.T, e *actors.Engine, _ *ailingStore) {
		regions := func(want int) {
			t.Helper()
			synctest.Wait()
			if listed, measured := len(must(e.Queues(t.Context()))[0].Regions), strings.Count(metrics(e), "muster_region_owned{"); listed != want || measured != want {
				t.Errorf("%d regions are listed and %d measured, want %d", listed, measured, want)
			}
		}
		must(0, createIn(t.Context(), e, "a", "KR"))
		if _, _, err := e.CreateTicket(t.Context(), domain.TicketRequest{Region: "NA", Players: []domain.Player{{ID: "a", PrimaryRole: "mid"}}}); err == nil {
			t.Fatal("a busy player was taken")
		}
		regions(1)
		for i := range domain.MaxRegions + 5 {
			must(0, createIn(t.Context(), e, fmt.Sprint(i), fmt.Sprint("R", i)))
			must(e.CancelTicket(t.Context(), fmt.Sprint(i)))
		}
		regions(domain.MaxRegions)
		time.Sleep(62 * time.Second)
		regions(1)
	})
}

func TestEstimatesSurviveARestart(t *testing.T) {
	options := actors.Options{Store: store.Wrap(store.NewMemory(true))}
	query := domain.WaitQuery{Region: "KR", MMR: 1500, LatencyMS: 30}
	before := newWorld(t, options)
	for range 5 {
		before.solos(10, 1500)
		before.oneMatch(10 * time.Second)
	}
	want := *must(before.EstimateWaits(t.Context(), query))[0].Estimate
	must(0, before.Close())
	w := newWorld(t, options)
	w.want(*must(w.EstimateWaits(t.Context(), query))[0].Estimate, want)
	w.players = before.players
	w.want(*w.queue(1500, "top").Estimate, want)
}

func TestAReplayThatKeepsLittleMakesTheSameMatches(t *testing.T) {
	var stories [2][]string
	for i := range stories {
		w := newWorld(t, actors.Options{Rules: rules("roles: [top, mid], rematch: {last: 1, until: 5s}"), ReportsOnly: i == 1})
		random, arrivals := rand.New(rand.NewPCG(1, 2)), make([]domain.Arrival, 2000)
		for n := range arrivals {
			p := domain.Player{ID: fmt.Sprint(random.IntN(100)), PrimaryRole: []string{"top", "top", "mid"}[random.IntN(3)]}
			if random.IntN(2) == 0 {
				p.MMR = new(1400 + 200*random.Float64())
			}
			request := domain.TicketRequest{ID: fmt.Sprint(max(0, n-random.IntN(20)/19*50)), Region: "KR", Players: []domain.Player{p}}
			arrivals[n] = domain.Arrival{TicketRequest: request, QueuedAt: epoch.Add(time.Duration(n) * 200 * time.Millisecond)}
		}
		report := must(w.Advance(t.Context(), epoch.Add(time.Hour), arrivals))
		for _, m := range report.Matches {
			stories[i] = append(stories[i], string(must(json.Marshal(m.Teams))))
		}
		stories[i] = append(stories[i], fmt.Sprint(report.Refused))
	}
	if len(stories[0]) < 100 || !slices.Equal(stories[0], stories[1]) {
		t.Errorf("%d and %d matches, which differ or are too few", len(stories[0]), len(stories[1]))
	}
}

func TestRulesThatHoldTicketsBackAreCountedWithoutTheirValues(t *testing.T) {
	bubble(t, actors.Options{Rules: rules("team_size: 1, timeout: 10s, constraints: [{name: builds, same: version}]")}, func(t *testing.T, e *actors.Engine, _ *ailingStore) {
		for _, id := range []string{"secret1", "secret2"} {
			_, _, err := e.CreateTicket(t.Context(), domain.TicketRequest{Region: "KR", Players: []domain.Player{{ID: id}}, Tags: map[string]domain.Tag{"version": {Values: []string{id}}}})
			must(0, err)
		}
		for _, want := range []string{`held_back_tickets{queue="ranked",region="KR",rule="builds"} 2`, `timeouts_total{queue="ranked",region="KR",rule="builds"} 2`} {
			if time.Sleep(6500 * time.Millisecond); !strings.Contains(metrics(e), want) || strings.Contains(metrics(e), "secret") {
				t.Errorf("want %s in\n%s", want, metrics(e))
			}
		}
	})
}
