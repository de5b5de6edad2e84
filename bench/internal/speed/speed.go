// Package speed times the real engine: whole replays, the gain from a second
// matcher, and queues that are awkward for a matchmaker.
package speed

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
)

const queue = "ranked"

// A Plan says how much to measure.
type Plan struct {
	Tickets, Runs int
	Seed          uint64
	Progress      func(stage string, done, total int) // may be nil
}

// Measure returns a table for each experiment.
func Measure(ctx context.Context, p Plan) (report.Section, error) {
	section := report.Section{Heading: "Speed", Notes: []string{
		fmt.Sprintf("Medians of %d runs, on %d processors.", p.Runs, runtime.GOMAXPROCS(0)),
	}}
	for _, experiment := range []func(context.Context) (*report.Table, error){p.replays, p.matchers, p.awkward} {
		table, err := experiment(ctx)
		if err != nil {
			return section, err
		}
		section.Tables = append(section.Tables, table)
	}
	return section, nil
}

// medians runs some measurements in turn, again and again, so that a change in the machine's pace touches them alike.
func (p Plan) medians(stage string, measurements ...func() (float64, error)) ([]float64, error) {
	runs := make([][]float64, len(measurements))
	total := p.Runs * len(measurements)
	for n := range total + 1 {
		if p.Progress != nil {
			p.Progress(stage, n, total)
		}
		if n == total {
			break
		}
		runtime.GC()
		i := n % len(measurements)
		value, err := measurements[i]()
		if err != nil {
			return nil, err
		}
		runs[i] = append(runs[i], value)
	}
	medians := make([]float64, len(runs))
	for i, values := range runs {
		slices.Sort(values)
		medians[i] = (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return medians, nil
}

func (p Plan) peak() population.Stream {
	s := population.Peak()
	s.Duration = time.Duration(float64(p.Tickets) / s.Traffic.PerSecond * float64(time.Second))
	return s
}

func (p Plan) backlog() population.Stream {
	s := population.Backlog()
	s.Traffic.Backlog = p.Tickets
	return s
}

func (p Plan) replays(ctx context.Context) (*report.Table, error) {
	table := report.NewTable("replays", "From the bytes of a trace to the bytes of its matches",
		"workload tickets matches seconds tickets_per_second")
	for i, stream := range []population.Stream{p.peak(), p.backlog()} {
		name := []string{"peak", "backlog"}[i]
		arrivals := stream.Arrivals(queue, domain.DefaultQueue(), p.Seed)
		text, err := json.Marshal(arrivals)
		if err != nil {
			return nil, err
		}
		tickets, matches := len(arrivals), 0
		seconds, err := p.medians(name, func() (_ float64, err error) {
			began := time.Now()
			matches, err = replayText(ctx, text)
			return time.Since(began).Seconds(), err
		})
		if err != nil {
			return nil, err
		}
		table.Add(report.Text(name), report.Count(tickets), report.Count(matches),
			report.Number(seconds[0], 2), report.Number(float64(tickets)/seconds[0], 0))
	}
	return table, nil
}

// replayText does the work of muster match.
func replayText(ctx context.Context, text []byte) (matches int, err error) {
	summary, err := replay.Printer{Rules: domain.DefaultRules()}.PrintFile(ctx, bytes.NewReader(text), io.Discard)
	return summary.Matches, err
}
