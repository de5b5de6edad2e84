package actors_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// dice decide when a fault strikes.
type dice struct {
	mu     sync.Mutex
	random *rand.Rand
	calm   bool
	struck map[string]int
}

func newDice(seed int) *dice {
	return &dice{random: rand.New(rand.NewPCG(uint64(seed), 1)), struck: map[string]int{}}
}

func (d *dice) strikes(fault string, oneIn int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.calm || d.random.IntN(oneIn) > 0 {
		return false
	}
	d.struck[fault]++
	return true
}

func (d *dice) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calm = true
}

func TestPanickingMatchersAndBandsChangeNoMatch(t *testing.T) {
	struck := map[string]int{}
	for seed := range 3 {
		game, arrivals := randomGame(seed)
		_, want := play(t, actors.Options{Rules: game}, domain.LayoutGrid, arrivals)
		d := newDice(seed)
		_, got := play(t, actors.Options{Rules: game}.Probed(func(kind string) {
			if kind == "matcher" && d.strikes(kind, 10) || kind == "band" && d.strikes(kind, 30) {
				panic("struck")
			}
		}), domain.LayoutGrid, arrivals)
		if maps.Copy(struck, d.struck); !bytes.Equal(got, want) {
			t.Errorf("seed %d: the matches differ after the panics %v", seed, d.struck)
		}
	}
	if len(struck) != 2 {
		t.Errorf("only these faults struck: %v", struck)
	}
}

// A flakyStore fails some commits before they land, and some after.
type flakyStore struct {
	store.Store
	dice *dice
}

func (s flakyStore) Commit(ctx context.Context, b *store.Batch) error {
	if s.dice.strikes("lost commit", 60) {
		return errors.New("struck")
	}
	err := s.Store.Commit(ctx, b)
	if s.dice.strikes("lost answer", 60) {
		return errors.New("struck")
	}
	return err
}

// persist repeats a request until its outcome is known, and sometimes once more.
func persist[T any](r *rand.Rand, request func() (T, error)) (T, error) {
	for {
		value, err := request()
		if !errors.Is(err, domain.ErrUnavailable) && !errors.Is(err, domain.ErrOverloaded) && r.IntN(5) > 0 {
			return value, err
		}
		time.Sleep(time.Duration(r.IntN(300)) * time.Millisecond)
	}
}

// playTicket takes a ticket to its end as a fickle client would, and reports its match's result.
func playTicket(ctx context.Context, e *actors.Engine, r *rand.Rand, id, player string) (domain.Ticket, error) {
	request := domain.TicketRequest{ID: id, Region: oneOf(r, "KR", "NA"), Players: []domain.Player{{ID: player}}}
	t, err := persist(r, func() (domain.Ticket, error) {
		t, _, err := e.CreateTicket(ctx, request)
		return t, err
	})
	for err == nil && !t.State.Final() {
		time.Sleep(time.Duration(r.IntN(3)) * 500 * time.Millisecond) // often at the moment of a tick
		_, _ = persist(r, func() (domain.Ticket, error) {
			if r.IntN(25) == 0 {
				return e.CancelTicket(ctx, id)
			}
			return e.Accept(ctx, id, player, t.MatchID)
		})
		t, err = e.Ticket(ctx, id)
	}
	if t.State == domain.TicketMatched {
		_, err = persist(r, func() ([]domain.RatingChange, error) {
			return e.ReportResult(ctx, t.MatchID, domain.Result{Winner: new(0)})
		})
	}
	return t, err
}

// The clock is the real engine's own, inside a bubble that makes it instant.
func TestNothingIsLostOrDoubledUnderFaults(t *testing.T) {
	struck := map[string]int{}
	for seed := range 6 {
		synctest.Test(t, func(t *testing.T) {
			d := newDice(seed)
			simulateFaults(t, seed, d)
			for fault, n := range d.struck {
				struck[fault] += n
			}
			time.Sleep(2 * time.Second) // for Proto.Actor's dead-letter throttle
		})
	}
	if len(struck) != 8 {
		t.Errorf("only these faults struck: %v", struck)
	}
}

func simulateFaults(t *testing.T, seed int, d *dice) {
	e := must(actors.Start(t.Context(), actors.Options{
		Rules: rules("team_size: 2, ready_check: 3s, timeout: 30s, cooldown: {first: 0s}, mmr_window: {start: 1000}, patience: 1s"),
		Store: store.Wrap(flakyStore{store.NewMemory(true), d}), Logger: quiet, PlacementTimeout: 2 * time.Second,
		Place: func(context.Context, domain.Match) (json.RawMessage, error) { return json.RawMessage("1"), nil },
	}.Probed(func(kind string) {
		if d.strikes(kind, map[string]int{"placement": 2, "band": 300, "region": 80, "roster": 80, "rating": 20, "matcher": 20}[kind]) {
			panic("struck")
		}
	})))
	defer e.Close()
	var clients sync.WaitGroup
	var told sync.Map // each acknowledged ticket's end, as its client saw it
	var games [24]atomic.Int64
	for player := range games {
		clients.Go(func() {
			r := rand.New(rand.NewPCG(uint64(seed), uint64(player)))
			for n := range 8 {
				ticket, err := playTicket(t.Context(), e, r, fmt.Sprint("t", player, "-", n), fmt.Sprint("p", player))
				if told.Store(ticket.ID, ticket); err != nil {
					t.Errorf("seed %d: %v", seed, err)
				} else if ticket.State == domain.TicketMatched {
					games[player].Add(1)
				}
			}
		})
	}
	time.Sleep(25 * time.Second)
	d.stop()
	clients.Wait()

	ends, played := auditJournal(t, e)
	for id, ticket := range told.Range {
		if ticket := ticket.(domain.Ticket); !slices.Equal(ends[id.(string)], []domain.TicketState{ticket.State}) || played[ticket.ID] != ticket.MatchID && ticket.State == domain.TicketMatched {
			t.Errorf("seed %d: %s was told %s, but ended %v in %q", seed, id, ticket.State, ends[ticket.ID], played[ticket.ID])
		}
	}
	for player := range games {
		profile, _ := e.Player(t.Context(), fmt.Sprint("p", player))
		if rated := profile.Ratings["ranked"].Games; rated != int(games[player].Load()) || profile.TicketID != "" {
			t.Errorf("seed %d: p%d played %d games, has %d rated, and holds ticket %q", seed, player, games[player].Load(), rated, profile.TicketID)
		}
	}
	if q := must(e.Queues(t.Context()))[0]; q.Tickets != 0 || len(ends) != 8*len(games) || len(played) < 2*len(games) {
		t.Errorf("seed %d: %d tickets are left, %d ended and %d played", seed, q.Tickets, len(ends), len(played))
	}
}

// auditJournal returns how each ticket ended, and the ready match of those that have one.
func auditJournal(t *testing.T, e *actors.Engine) (ends map[string][]domain.TicketState, played map[string]string) {
	ends, played = map[string][]domain.TicketState{}, map[string]string{}
	events := must(e.Subscribe(t.Context(), 0))
	_, latest, _ := e.Cursors(t.Context())
	for range latest {
		switch event := must(events.Next(t.Context())); {
		case event.Ticket != nil && event.Ticket.State.Final():
			ends[event.Ticket.ID] = append(ends[event.Ticket.ID], event.Ticket.State)
		case event.Type() == "match.ready":
			for _, seat := range seats(event.Match) {
				if played[seat.Ticket] != "" {
					t.Errorf("%s is in two matches", seat.Ticket)
				}
				played[seat.Ticket] = event.Match.ID
			}
		}
	}
	return ends, played
}
