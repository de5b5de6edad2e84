package load

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/muster/muster/bench/internal/report"
)

// A Report is what a run measured.
type Report struct{ figures figures }

type figures struct {
	Connections int     `json:"connections"`
	Seconds     float64 `json:"seconds"`
	Healthz     rate    `json:"healthz"`
	Created     rate    `json:"created"`
	Refused     rate    `json:"refused"`
	// Players is 0 if every ticket was of new ones. Busy counts the tickets of one who was still queued.
	Players int `json:"players"`
	Busy    int `json:"busy"`
	// These two are the service's, for each ticket of the cycle, or else for each that was created.
	// They are 0 where its metrics do not say.
	CPUMicroseconds float64 `json:"cpu_us_per_ticket,omitempty"`
	WrittenBytes    float64 `json:"written_bytes_per_ticket,omitempty"`
	// ShareOfHealthz is the rate of creates over that of probes.
	ShareOfHealthz float64 `json:"share_of_healthz"`
	Tickets        account `json:"tickets"`
	CreateP99MS    float64 `json:"create_p99_ms"`
	// These two are for a run with results. The cycle is the tickets that were created, matched and rated within it.
	Results        *rate    `json:"results,omitempty"`
	CyclePerSecond *float64 `json:"cycle_per_second,omitempty"`
}

type rate struct {
	Requests  int     `json:"requests"`
	PerSecond float64 `json:"per_second"`
	P50MS     float64 `json:"p50_ms"`
	P99MS     float64 `json:"p99_ms"`
	MaxMS     float64 `json:"max_ms"`
}

func round(x float64) float64 { return math.Round(x*1000) / 1000 }

func rateOf(latencies []time.Duration, elapsed time.Duration) rate {
	if len(latencies) == 0 {
		return rate{}
	}
	ms := make([]float64, len(latencies))
	for i, latency := range latencies {
		ms[i] = round(1000 * latency.Seconds())
	}
	slices.Sort(ms)
	return rate{
		Requests: len(latencies), PerSecond: round(float64(len(latencies)) / elapsed.Seconds()),
		P50MS: report.Quantile(0.5, ms), P99MS: report.Quantile(0.99, ms), MaxMS: slices.Max(ms),
	}
}

func (r *run) report() *Report {
	f := figures{
		Connections: r.Connections, Seconds: round(r.creates.elapsed.Seconds()), Players: r.Players,
		Healthz: rateOf(r.probes.taken, r.probes.elapsed),
		Created: rateOf(r.creates.taken, r.creates.elapsed),
		Refused: rateOf(r.creates.refused, r.creates.elapsed),
		Busy:    r.creates.busy, Tickets: r.tickets,
	}
	f.CreateP99MS = f.Created.P99MS
	done := f.Created.Requests
	if r.Results {
		results := &r.games.results
		done = r.games.tickets
		f.Results = new(rateOf(results.taken, results.elapsed))
		f.CyclePerSecond = new(round(float64(done) / results.elapsed.Seconds()))
	}
	if done > 0 {
		f.CPUMicroseconds = math.Round(1e6 * r.spent.cpuSeconds / float64(done))
		f.WrittenBytes = math.Round(r.spent.writtenBytes / float64(done))
	}
	if f.Healthz.Requests > 0 {
		f.ShareOfHealthz = round(f.Created.PerSecond / f.Healthz.PerSecond)
	}
	return &Report{f}
}

// WriteJSON writes the report as one line.
func (r *Report) WriteJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r.figures) }

// WriteText writes the report as a table.
func (r *Report) WriteText(w io.Writer) error {
	f := r.figures
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	text := "\trequests\ta second\tp50 ms\tp99 ms\tmax ms\t\n"
	text += f.Healthz.row("/healthz") + f.Created.row("created") + f.Refused.row("refused, 503")
	if f.Results != nil {
		text += f.Results.row("results")
		text += fmt.Sprintf("\n%.0f tickets a second were created, matched and rated.", *f.CyclePerSecond)
	}
	text += fmt.Sprintf("\nOn %d connections for %.1f s, tickets were created at %.0f%% of the rate of /healthz.\n",
		f.Connections, f.Seconds, 100*f.ShareOfHealthz)
	if f.CPUMicroseconds > 0 {
		const cost = "A ticket cost the service %.0f µs of processor time, and %.1f KB of writes to disk.\n"
		text += fmt.Sprintf(cost, f.CPUMicroseconds, f.WrittenBytes/1000)
	}
	if f.Busy > 0 {
		text += fmt.Sprintf("%d more tickets were of a player who was still queued, and are not counted.\n", f.Busy)
	}
	text += "Every ticket is accounted for:"
	for _, state := range slices.Sorted(maps.Keys(f.Tickets.States)) {
		text += fmt.Sprintf(" %d %s,", f.Tickets.States[state], state)
	}
	text += fmt.Sprintf(" and none lost. %d were matched under load.\n", f.Tickets.MatchedUnderLoad)
	if _, err := io.WriteString(table, text); err != nil {
		return err
	}
	return table.Flush()
}

func (r rate) row(name string) string {
	return fmt.Sprintf("%s\t%d\t%.0f\t%.1f\t%.1f\t%.1f\t\n", name, r.Requests, r.PerSecond, r.P50MS, r.P99MS, r.MaxMS)
}
