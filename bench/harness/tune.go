package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/tune"
	"github.com/muster/muster/domain"
)

const (
	mostTrials = 1000
	// leastTraceTickets leaves a hundred to confirm on.
	leastTraceTickets = 300
)

// A Goal is what to tune, and for what.
type Goal struct {
	// Rules are where the search starts. Queue may be empty if they have only one.
	Rules domain.Rules
	Queue string
	// Budget is limits such as "p90 wait under 60 s in every hour, off role under 10%".
	Budget string
	// Trials is how many settings to try.
	Trials int
}

// A Tuning is a search's result, whose text is the best rules file.
type Tuning struct {
	*Result
	// Shortfall says how the budget was missed, on the data tuned on or the data held out. It is nil if both meet it.
	Shortfall error
}

// TuneScenario tunes on one seed of a scenario, and confirms on the next.
func TuneScenario(ctx context.Context, o Options, goal Goal, s Scenario) (*Tuning, error) {
	only := goal.Queue
	if s.file.Queues != nil {
		only = "" // all are played, and one is tuned
	}
	setup, madeUp, err := s.setup(goal.Rules, only)
	if err != nil {
		return nil, err
	}
	goal.Queue, err = goal.queueOf(setup.Scenario.QueueNames())
	if err != nil {
		return nil, err
	}
	setup.Scenario.RecordQueue = false
	onSeed := func(seed uint64) tune.Data {
		return func(ctx context.Context, rules domain.Rules) (*sim.Record, error) {
			record, err := sim.Run(ctx, sim.Setup{Scenario: setup.Scenario, Rules: rules}, seed)
			return record.Of(goal.Queue), err
		}
	}
	return goal.search(ctx, o, onSeed(o.Seed), onSeed(o.Seed+1), madeUp...)
}

// queueOf picks the goal's queue among those that are played.
func (g Goal) queueOf(played []string) (string, error) {
	if g.Queue == "" && len(played) == 1 {
		return played[0], nil
	}
	name, _, err := g.Rules.Queue(g.Queue)
	if err != nil || !slices.Contains(played, name) {
		choice := strings.Join(played, ", ")
		return "", domain.ErrInvalid.Errorf("name the one to tune, of the scenario's %s", choice).In("queue")
	}
	return name, nil
}

// TuneTrace tunes on the first two thirds of a queue's tickets, and confirms on the rest.
func TuneTrace(ctx context.Context, o Options, goal Goal, whole *Trace) (t *Tuning, err error) {
	goal.Queue, _, err = goal.Rules.Queue(goal.Queue)
	if err != nil {
		return nil, err
	}
	trace := whole.ticketsFor(goal.Queue)
	var own []int // where the queue's own tickets are, among those of the queues that are linked to it
	for i := range trace {
		if slices.Contains(trace[i].QueueNames(), goal.Queue) {
			own = append(own, i)
		}
	}
	if len(own) < leastTraceTickets {
		return nil, domain.ErrInvalid.Errorf("the trace has %d tickets for queue %s; tuning needs at least %d",
			len(own), goal.Queue, leastTraceTickets)
	}
	onTickets := func(tickets []domain.Arrival) tune.Data {
		return func(ctx context.Context, rules domain.Rules) (*sim.Record, error) {
			record, err := sim.ReplayExcerpt(ctx, rules, tickets)
			return record.Of(goal.Queue), err
		}
	}
	cut := own[len(own)*2/3]
	if budget, err := tune.ParseBudget(goal.Budget); err == nil && budget.Hourly() {
		cut = onTheHour(trace, cut)
	}
	return goal.search(ctx, o, onTickets(trace[:cut]), onTickets(trace[cut:]))
}

// onTheHour moves a cut back to the start of its hour, since two halves of an hour may each be too small to count.
// It leaves one that would then have less than half of the tickets before it.
func onTheHour(trace []domain.Arrival, cut int) int {
	hour := trace[cut].QueuedAt.Truncate(time.Hour)
	first := sort.Search(cut, func(i int) bool { return !trace[i].QueuedAt.Before(hour) })
	if first < len(trace)/2 {
		return cut
	}
	return first
}

func (g Goal) search(ctx context.Context, o Options, training, heldOut tune.Data, notes ...string) (*Tuning, error) {
	if g.Trials < 1 || g.Trials > mostTrials {
		return nil, domain.ErrInvalid.Errorf("%d is not from 1 to %d", g.Trials, mostTrials).In("trials")
	}
	budget, err := tune.ParseBudget(g.Budget)
	err = cmp.Or(err, g.Rules.Check())
	if err != nil {
		return nil, err
	}
	outcome, err := tune.Run(ctx, tune.Plan{
		Rules:    g.Rules,
		Queue:    g.Queue,
		Budget:   budget,
		Training: training,
		HeldOut:  heldOut,
		Trials:   g.Trials,
		Seed:     o.Seed,
		Progress: o.Progress,
		Notes:    notes,
	})
	if err != nil {
		return nil, err
	}
	t := &Tuning{Result: resultOf("muster tune", outcome.Section())}
	t.text, t.json = outcome.WriteText, outcome
	if !outcome.Confirmed() {
		t.Shortfall = errors.New(outcome.Verdict())
	}
	return t, nil
}
