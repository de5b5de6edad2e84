package actors_test

import (
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// idle returns a tick with ten arrivals, in a region where so many unmatchable tickets wait elsewhere.
func idle(b *testing.B, layout string, waiting int) func() time.Duration {
	w := newWorld(b, actors.Options{Rules: rules("autofill: false, timeout: 168h, layout: " + layout)})
	arrivals := make([]domain.Arrival, waiting)
	for i := range arrivals {
		arrivals[i] = domain.Arrival{TicketRequest: w.ticket(3000+1000*float64(i)/float64(waiting), "mid"), QueuedAt: epoch}
	}
	must(w.Advance(b.Context(), epoch.Add(10*time.Minute), arrivals))
	return func() time.Duration {
		for i := range 10 {
			arrivals[i] = domain.Arrival{TicketRequest: w.ticket(1500, roles[i%5]), QueuedAt: w.Now()}
		}
		began := time.Now()
		w.want(len(must(w.Advance(b.Context(), w.Now().Add(time.Second), arrivals[:10])).Matches), 1)
		return time.Since(began)
	}
}

// BenchmarkTickBesideSleepers reports what a tick costs beside 100,000 sleeping tickets, over its cost beside 10,000.
func BenchmarkTickBesideSleepers(b *testing.B) {
	for _, layout := range []string{"single", "grid", "quadtree", "merged"} {
		b.Run(layout, func(b *testing.B) {
			few, many := idle(b, layout, 10_000), idle(b, layout, 100_000)
			var besideFew, besideMany time.Duration
			for b.Loop() {
				besideFew, besideMany = besideFew+few(), besideMany+many()
			}
			b.ReportMetric(float64(besideMany)/float64(besideFew), "ratio")
		})
	}
}
