package actors_test

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(lingering{m})
}

// lingering outlasts the goroutine that Proto.Actor keeps for a second after a dead letter.
type lingering struct{ *testing.M }

func (m lingering) Run() int {
	defer time.Sleep(time.Second)
	return m.M.Run()
}

var (
	epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	quiet = slog.New(slog.DiscardHandler)
	roles = []string{"top", "jgl", "mid", "bot", "sup"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rules returns one queue, named ranked, with some keys in YAML's flow style.
func rules(keys string) domain.Rules {
	return must(domain.ParseRules([]byte("queues: {ranked: {" + keys + "}}")))
}

// A world is an engine in virtual time, for tests that read as: tickets in, time passes, matches out.
type world struct {
	testing.TB
	*actors.Virtual
	players int
}

func newWorld(t testing.TB, options actors.Options) *world {
	options.Logger, options.KeepEvents = quiet, cmp.Or(options.KeepEvents, time.Hour)
	w := &world{TB: t, Virtual: must(actors.StartVirtual(t.Context(), options))}
	t.Cleanup(func() { must(0, w.Close()) })
	must(w.Advance(t.Context(), epoch, nil))
	return w
}

// ticket makes one ticket, from a pick such as "mid" or "mid/sup" for each player. The nth player made is pn, and leads tn.
func (w *world) ticket(mmr float64, picks ...string) domain.TicketRequest {
	r := domain.TicketRequest{ID: fmt.Sprint("t", w.players+1), Region: "KR"}
	for _, pick := range picks {
		w.players++
		primary, secondary, _ := strings.Cut(pick, "/")
		r.Players = append(r.Players, domain.Player{ID: fmt.Sprint("p", w.players), MMR: new(mmr), LatencyMS: 30, PrimaryRole: primary, SecondaryRole: secondary})
	}
	return r
}

func (w *world) create(r domain.TicketRequest) (domain.Ticket, error) {
	t, _, err := w.CreateTicket(w.Context(), r)
	return t, err
}

func (w *world) queue(mmr float64, picks ...string) domain.Ticket {
	return must(w.create(w.ticket(mmr, picks...)))
}

// solos queues players whose picks go round the roles.
func (w *world) solos(n int, mmr float64) {
	for range n {
		w.queue(mmr, roles[w.players%len(roles)])
	}
}

func (w *world) pass(d time.Duration) []*domain.Match {
	return must(w.Advance(w.Context(), w.Now().Add(d), nil)).Matches
}

// oneMatch lets time pass, and wants exactly one match from it.
func (w *world) oneMatch(d time.Duration) *domain.Match {
	w.Helper()
	matches := w.pass(d)
	if len(matches) != 1 {
		w.Fatalf("%d matches in %v, want 1", len(matches), d)
	}
	return matches[0]
}

func (w *world) noMatch(d time.Duration) {
	w.Helper()
	if matches := w.pass(d); len(matches) > 0 {
		w.Fatalf("a match at %v, want none in %v", matches[0].MatchedAt, d)
	}
}

func (w *world) get(id string) domain.Ticket { return must(w.Ticket(w.Context(), id)) }

func (w *world) player(id string) domain.Profile { return must(w.Player(w.Context(), id)) }

// wantState holds the tickets tfrom to tto to a state, and to having been queued at the start.
func (w *world) wantState(from, to int, state domain.TicketState) {
	w.Helper()
	for n := from; n <= to; n++ {
		if t := w.get(fmt.Sprint("t", n)); t.State != state || !t.QueuedAt.Equal(epoch) {
			w.Errorf("%s is %s since %v, want %s since %v", t.ID, t.State, t.QueuedAt, state, epoch)
		}
	}
}

func (w *world) want(got, want any) {
	w.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.Errorf("got %v, want %v", got, want)
	}
}

func refusal[T any](_ T, err error) error { return err }

func (w *world) wantRefusal(err error, code domain.Code) {
	w.Helper()
	if !errors.Is(err, code) {
		w.Errorf("got %v, want %s", err, code)
	}
}

func seats(m *domain.Match) (all []domain.Seat) {
	for _, team := range m.Teams {
		all = append(all, team.Players...)
	}
	return all
}

func seatOf(m *domain.Match, player string) (team int, seat domain.Seat) {
	for i, seat := range seats(m) {
		if seat.ID == player {
			return i / len(m.Teams[0].Players), seat
		}
	}
	return -1, seat
}
