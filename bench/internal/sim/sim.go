// Package sim plays a scenario or a trace against the real engine in virtual
// time, and records what became of every player.
package sim

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/domain"
)

// mostSteps is a day of seconds. Only a trace can be longer, and it takes longer steps.
const mostSteps = 86_400

// A Setup is a scenario, and rules that it has been fitted to.
type Setup struct {
	Scenario scenario.Scenario
	Rules    domain.Rules
	// Progress, if set, hears of every step.
	Progress func(done, total int)

	waiver waiver
}

func (s Setup) tell(done, total int) {
	if s.Progress != nil {
		s.Progress(done, total)
	}
}

// Queue returns the rules of the scenario's queue, or of the largest if it has several.
func (s Setup) Queue() *domain.Queue { return s.Rules.Queues[s.Scenario.Queue] }

// With returns a copy of the setup, after a change to its scenario and its queue.
func (s Setup) With(change func(*scenario.Scenario, *domain.Queue)) Setup {
	s.Rules = s.Rules.Clone()
	change(&s.Scenario, s.Queue())
	return s
}

// A crowd is where a run's tickets come from.
type crowd interface {
	// arrivals returns the next tickets in time order, up to and including a time.
	arrivals(ctx context.Context, engine *actors.Virtual, until time.Time) ([]domain.Arrival, error)
	// refuse hears of a ticket that the engine did not take.
	refuse(t *domain.TicketRequest, at time.Time)
	// leave hears of a ticket that ended without a match.
	leave(t *domain.TicketRequest, at time.Time)
	// play hears of a game that has begun.
	play(*game)
	// quit hears of a player who is out of a game before the others.
	quit(player string, at time.Time)
}

// Run plays a scenario.
func Run(ctx context.Context, s Setup, seed uint64) (*Record, error) {
	r := newRecorder(s, population.Epoch)
	r.again = func(ctx context.Context, s Setup) (*Record, error) { return Run(ctx, s, seed) }
	if s.Scenario.Queues != nil {
		r.chooser = population.NewChooser(s.Rules, s.Scenario.Queues, s.Scenario.SeveralPct, seed)
	}
	if s.Scenario.Players > 0 {
		l := newLoop(s, seed)
		err := r.run(ctx, l, seed)
		r.Learning = l.learning
		return r.Record, err
	}
	arrivals := s.Scenario.Stream().Arrivals(s.Scenario.Queue, s.Scenario.Union(s.Rules), seed)
	return r.Record, r.run(ctx, &stream{arrivals}, seed)
}

// Replay plays some normalised tickets, which are in time order, until nobody waits.
// A ticket that comes while one of its players is still waiting is queued when that wait ends.
func Replay(ctx context.Context, rules domain.Rules, arrivals []domain.Arrival) (*Record, error) {
	start, last := arrivals[0].QueuedAt.Truncate(time.Second), arrivals[len(arrivals)-1].QueuedAt
	var play func(context.Context, Setup) (*Record, error)
	play = func(ctx context.Context, s Setup) (*Record, error) {
		r := newRecorder(s, start)
		r.drains = true
		r.again = play
		quickest := slices.MinFunc(s.Queues(), func(a, b *domain.Queue) int { return cmp.Compare(a.Tick, b.Tick) })
		r.backlog = newBacklog(quickest.Tick)
		return r.Record, r.run(ctx, &stream{arrivals}, 0)
	}
	names := slices.Concat(Linked(arrivals)...)
	played := scenario.Scenario{Queue: names[0], Queues: map[string]float64{}, Duration: last.Sub(start)}
	for _, name := range names {
		played.Queues[name] = 1
	}
	return play(ctx, Setup{Scenario: played, Rules: rules})
}

// A stream is tickets whose players do not come back.
type stream struct{ rest []domain.Arrival }

func (s *stream) arrivals(_ context.Context, _ *actors.Virtual, until time.Time) (due []domain.Arrival, _ error) {
	n := 0
	for n < len(s.rest) && !s.rest[n].QueuedAt.After(until) {
		n++
	}
	due, s.rest = s.rest[:n], s.rest[n:]
	return due, nil
}

func (*stream) refuse(*domain.TicketRequest, time.Time) {}
func (*stream) leave(*domain.TicketRequest, time.Time)  {}
func (*stream) play(*game)                              {}
func (*stream) quit(string, time.Time)                  {}
