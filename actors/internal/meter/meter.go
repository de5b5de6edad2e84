// Package meter holds an engine's Prometheus metrics. Labels come from fixed
// lists, or are queue and region names, whose number is limited.
package meter

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/muster/muster/domain"
)

var workSeconds = []float64{0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5}

// A Meter is one engine's metrics.
type Meter struct {
	set     *metrics.Set
	commits *metrics.PrometheusHistogram
	now     func() time.Time

	mu      sync.Mutex
	regions map[string]*Region // by their labels
}

// New returns a meter with nothing counted.
// The counters of faults are there from the start, for alerts to see them rise.
func New(now func() time.Time) *Meter {
	m := &Meter{set: metrics.NewSet(), now: now, regions: map[string]*Region{}}
	m.commits = m.set.NewPrometheusHistogramExt("muster_store_commit_seconds", workSeconds)
	m.set.NewCounter("muster_store_errors_total")
	for _, code := range []domain.Code{domain.ErrOverloaded, domain.ErrUnavailable} {
		m.refusals(code)
	}
	for _, kind := range []string{"band", "matcher", "placement", "rating", "region", "roster"} {
		m.restarts(kind)
	}
	return m
}

// Write writes the metrics in Prometheus's text format, which wants each family's samples together.
func (m *Meter) Write(w io.Writer) {
	var samples strings.Builder
	m.set.WritePrometheus(&samples)
	m.mu.Lock()
	regions := maps.Clone(m.regions)
	m.mu.Unlock()
	for _, labels := range slices.Sorted(maps.Keys(regions)) {
		regions[labels].set.WritePrometheus(&samples)
	}
	families := map[string][]byte{}
	family := ""
	for line := range strings.Lines(samples.String()) {
		family, _ = familyOf(line, family)
		families[family] = append(families[family], line...)
	}
	Describe(w, func(w io.Writer) {
		for _, family := range slices.Sorted(maps.Keys(families)) {
			_, _ = w.Write(families[family]) // to a buffer
		}
	})
}

// Committed counts a write to the store.
func (m *Meter) Committed(took time.Duration, failed bool) {
	m.commits.Update(took.Seconds())
	if failed {
		m.set.GetOrCreateCounter("muster_store_errors_total").Inc()
	}
}

// Refused counts a refusal.
func (m *Meter) Refused(code domain.Code) { m.refusals(code).Inc() }

func (m *Meter) refusals(code domain.Code) *metrics.Counter {
	return m.set.GetOrCreateCounter(`muster_refusals_total{code="` + Label(string(code)) + `"}`)
}

// Panicked counts an actor's restart.
func (m *Meter) Panicked(kind string) { m.restarts(kind).Inc() }

func (m *Meter) restarts(kind string) *metrics.Counter {
	return m.set.GetOrCreateCounter(`muster_actor_restarts_total{actor="` + kind + `"}`)
}

// Gauge returns a gauge with a fixed name.
func (m *Meter) Gauge(name string) *metrics.Gauge { return m.set.GetOrCreateGauge(name, nil) }

// Label percent-encodes all but the plainest characters, so that any name is a safe and distinct label value.
func Label(name string) string {
	var label strings.Builder
	for _, c := range []byte(name) {
		letter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		digit := '0' <= c && c <= '9'
		if letter || digit || c == '_' || c == '-' || c == '.' {
			label.WriteByte(c)
		} else {
			fmt.Fprintf(&label, "%%%02X", c)
		}
	}
	return label.String()
}
