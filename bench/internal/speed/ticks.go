package speed

import (
	"context"
	"errors"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
)

// afterwards is how long ticks go on once the last ticket has come.
const afterwards = 10 * time.Second

// A work is what the ticks of a run took, without admitting its tickets.
type work struct {
	ticking, searching float64 // seconds
	ticketTicks        int     // waiting tickets, summed over the ticks
}

func runTicks(ctx context.Context, q *domain.Queue, workers int, arrivals []domain.Arrival) (w work, err error) {
	engine, err := replay.Start(ctx, domain.Rules{Queues: map[string]*domain.Queue{queue: q}}, workers)
	if err != nil {
		return w, err
	}
	defer engine.Close()
	end := arrivals[len(arrivals)-1].QueuedAt.Add(afterwards)
	for tick := population.Epoch.Add(q.Tick); tick.Before(end); tick = tick.Add(q.Tick) {
		due := sort.Search(len(arrivals), func(i int) bool { return !arrivals[i].QueuedAt.Before(tick) })
		if _, err := engine.Advance(ctx, tick.Add(-1), arrivals[:due]); err != nil {
			return w, err
		}
		arrivals = arrivals[due:]
		w.ticketTicks += engine.Waiting()
		began := time.Now()
		if _, err := engine.Advance(ctx, tick, nil); err != nil {
			return w, err
		}
		w.ticking += time.Since(began).Seconds()
	}
	w.searching, err = searchSeconds(engine)
	return w, err
}

// searchSeconds reads from the engine's metrics how long its one region waited for its matchers.
func searchSeconds(engine *actors.Virtual) (float64, error) {
	var metrics strings.Builder
	engine.WriteMetrics(&metrics)
	for line := range strings.Lines(metrics.String()) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(name, "muster_search_seconds_total{") {
			return strconv.ParseFloat(value, 64)
		}
	}
	return 0, errors.New("the engine's metrics have no muster_search_seconds_total")
}

// inOneRegion returns a stream's tickets, all in one region.
func (p Plan) inOneRegion(s population.Stream) []domain.Arrival {
	s.Profile = s.Profile.In([]string{"KR"})
	return s.Arrivals(queue, domain.DefaultQueue(), p.Seed)
}

func (p Plan) matchers(ctx context.Context) (*report.Table, error) {
	arrivals := p.inOneRegion(p.backlog())
	with := func(workers int) func() (float64, error) {
		return func() (float64, error) {
			w, err := runTicks(ctx, domain.DefaultQueue(), workers, arrivals)
			return w.searching, err
		}
	}
	seconds, err := p.medians("matchers", with(1), with(2))
	table := report.NewTable("matchers", "The search of one busy region", "matchers search_s times_as_fast")
	for i, s := range seconds {
		table.Add(report.Count(i+1), report.Number(s, 2), report.Number(seconds[0]/s, 2))
	}
	return table, err
}

// An oddity makes an ordinary queue awkward. Each of its functions may be nil.
type oddity struct {
	name   string
	queue  func(*domain.Queue)
	player func(*domain.Player)
	duos   bool
}

var oddities = []oddity{
	{name: "ordinary"},
	{name: "one MMR and latency", player: func(p *domain.Player) { p.MMR, p.LatencyMS = new(1500.0), 30 }},
	{
		name:   "one role, autofill off",
		queue:  func(q *domain.Queue) { q.Autofill = false },
		player: func(p *domain.Player) { p.PrimaryRole, p.SecondaryRole = "mid", "" },
	},
	{name: "only duos", duos: true},
	{name: "windows wide open", queue: func(q *domain.Queue) {
		q.MMRWindow, q.LatencyWindow = domain.Fixed(domain.MaxMMR), domain.Fixed(domain.MaxLatencyMS)
	}},
}

func (p Plan) awkward(ctx context.Context) (*report.Table, error) {
	var measurements []func() (float64, error)
	for _, o := range oddities {
		measurements = append(measurements, func() (float64, error) {
			q, arrivals := p.spoil(o)
			w, err := runTicks(ctx, q, 0, arrivals)
			return 1e6 * w.ticking / float64(w.ticketTicks), err
		})
	}
	costs, err := p.medians("awkward queues", measurements...)
	table := report.NewTable("awkward", "A tick's cost for each waiting ticket, in one region at peak traffic",
		"workload cost_us times_ordinary")
	for i, cost := range costs {
		table.Add(report.Label(oddities[i].name), report.Number(cost, 2), report.Number(cost/costs[0], 2))
	}
	return table, err
}

func (p Plan) spoil(o oddity) (*domain.Queue, []domain.Arrival) {
	q := domain.DefaultQueue()
	stream := p.peak()
	if o.queue != nil {
		o.queue(q)
	}
	if o.duos {
		stream.Profile.Parties = []float64{0, 1}
	}
	arrivals := p.inOneRegion(stream)
	for i := 0; i < len(arrivals) && o.player != nil; i++ {
		for n := range arrivals[i].Players {
			o.player(&arrivals[i].Players[n])
		}
	}
	return q, arrivals
}
