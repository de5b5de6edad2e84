// Package meter holds an engine's Prometheus metrics. Labels come from fixed
// lists, or are queue and region names, whose number is limited.
package meter

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/muster/muster/domain"
)

var (
	workSeconds = []float64{0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5}
	waitSeconds = []float64{1, 2, 5, 10, 20, 30, 45, 60, 120, 300, 900}
	gapMMR      = []float64{1, 2, 4, 7, 15, 30, 60, 120}
	spreadMMR   = []float64{25, 50, 100, 150, 200, 300, 500, 1000}
)

// A Meter is one engine's metrics.
type Meter struct {
	set     *metrics.Set
	commits *metrics.PrometheusHistogram
}

// New returns a meter with nothing counted.
func New() *Meter {
	set := metrics.NewSet()
	return &Meter{set, set.NewPrometheusHistogramExt("muster_store_commit_seconds", workSeconds)}
}

// Write writes the metrics in Prometheus's text format.
func (m *Meter) Write(w io.Writer) { m.set.WritePrometheus(w) }

// Committed counts a write to the store.
func (m *Meter) Committed(took time.Duration, failed bool) {
	if m.commits.Update(took.Seconds()); failed {
		m.set.GetOrCreateCounter("muster_store_errors_total").Inc()
	}
}

// Refused counts a refusal.
func (m *Meter) Refused(code domain.Code) {
	m.set.GetOrCreateCounter(`muster_refusals_total{code="` + Label(string(code)) + `"}`).Inc()
}

// Panicked counts an actor's restart.
func (m *Meter) Panicked(kind string) {
	m.set.GetOrCreateCounter(`muster_actor_restarts_total{actor="` + kind + `"}`).Inc()
}

// Gauge returns a gauge with a fixed name.
func (m *Meter) Gauge(name string) *metrics.Gauge { return m.set.GetOrCreateGauge(name, nil) }

// Label percent-encodes all but the plainest characters, so that any name is a safe and distinct label value.
func Label(name string) string {
	var label strings.Builder
	for _, c := range []byte(name) {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.' {
			label.WriteByte(c)
		} else {
			fmt.Fprintf(&label, "%%%02X", c)
		}
	}
	return label.String()
}

// Region is the metrics of one region.
type Region struct {
	Owned, Tickets, Players   *metrics.Gauge
	Created, Broadcasts       *metrics.Counter
	Cancelled, TimedOut       *metrics.Counter
	Aborted, PlacementRetries *metrics.Counter
	Search                    *metrics.FloatCounter
	Tick                      *metrics.PrometheusHistogram

	matches, uneven   *metrics.Counter
	seats             map[domain.Fit]*metrics.Counter
	wait, gap, spread *metrics.PrometheusHistogram
}

// Region returns a region's metrics, which go on from any earlier ones of that name.
func (m *Meter) Region(queue, region string) *Region {
	name := func(metric, more string) string {
		return fmt.Sprintf(`muster_%s{queue="%s",region="%s"%s}`, metric, Label(queue), Label(region), more)
	}
	counter := func(metric string) *metrics.Counter { return m.set.GetOrCreateCounter(name(metric, "")) }
	histogram := func(metric string, buckets []float64) *metrics.PrometheusHistogram {
		return m.set.GetOrCreatePrometheusHistogramExt(name(metric, ""), buckets)
	}
	r := &Region{
		Owned:   m.Gauge(name("region_owned", "")),
		Tickets: m.Gauge(name("waiting_tickets", "")), Players: m.Gauge(name("waiting_players", "")),
		Created: counter("tickets_created_total"), Broadcasts: counter("band_broadcasts_total"),
		Cancelled: counter("tickets_cancelled_total"), TimedOut: counter("tickets_timed_out_total"),
		Aborted: counter("matches_aborted_total"), PlacementRetries: counter("placement_retries_total"),
		Search:  m.set.GetOrCreateFloatCounter(name("search_seconds_total", "")),
		Tick:    histogram("tick_seconds", workSeconds),
		matches: counter("matches_total"), uneven: counter("matches_uneven_parties_total"),
		wait: histogram("wait_seconds", waitSeconds), gap: histogram("team_gap_mmr", gapMMR), spread: histogram("match_spread_mmr", spreadMMR),
		seats: map[domain.Fit]*metrics.Counter{},
	}
	for _, fit := range []domain.Fit{domain.FitPrimary, domain.FitSecondary, domain.FitAutofill} {
		r.seats[fit] = m.set.GetOrCreateCounter(name("seats_total", `,fit="`+string(fit)+`"`))
	}
	return r
}

// Matched counts a match that has formed.
func (r *Region) Matched(m *domain.Match) {
	r.matches.Inc()
	if !m.EvenParties() {
		r.uneven.Inc()
	}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, team := range m.Teams {
		for _, seat := range team.Players {
			r.seats[seat.Fit].Inc()
			r.wait.Update(seat.WaitS)
			lowest, highest = min(lowest, seat.MMR), max(highest, seat.MMR)
		}
	}
	r.gap.Update(m.TeamGap())
	r.spread.Update(highest - lowest)
}
