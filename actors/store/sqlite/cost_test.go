//go:build unix

package sqlite

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/errgroup"
)

// cpuOf returns the processor time that some work took, in microseconds.
func cpuOf(work func()) float64 {
	var before, after syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return float64(after.Utime.Nano()+after.Stime.Nano()-before.Utime.Nano()-before.Stime.Nano()) / 1000
}

func inParallel(n int, work func(i int) error) {
	var clients errgroup.Group
	clients.SetLimit(256)
	for i := range n {
		clients.Go(func() error { return work(i) })
	}
	must(0, clients.Wait())
}

// BenchmarkCycle measures the processor time of each stage for a solo ticket of the built-in rules,
// and the disk that a kept match and its events take.
func BenchmarkCycle(b *testing.B) {
	for _, model := range []domain.RatingModel{domain.RatingAdaptive, domain.RatingElo} {
		b.Run(string(model), func(b *testing.B) { measureCycle(b, model) })
	}
}

func measureCycle(b *testing.B, model domain.RatingModel) {
	const tickets = 20_000
	ctx, rules := b.Context(), domain.DefaultRules()
	q := rules.Queues["ranked"]
	q.Rating = model
	for b.Loop() {
		dir := b.TempDir()
		kept := must(Open(dir))
		q.Tick, q.Timeout = time.Hour, 24*time.Hour
		engine := must(actors.Start(ctx, actors.Options{Store: kept, Rules: rules}))
		b.ReportMetric(cpuOf(func() {
			inParallel(tickets, func(i int) error {
				player := domain.Player{ID: fmt.Sprint("player-", i), MMR: new(1400 + float64(i*7919%200)), LatencyMS: 30, PrimaryRole: q.Roles[i%len(q.Roles)]}
				_, _, err := engine.CreateTicket(ctx, domain.TicketRequest{Region: "KR", Players: []domain.Player{player}})
				return err
			})
		})/tickets, "create-µs")

		q.Tick = 100 * time.Millisecond
		var ids []string
		_, latest, err := engine.Cursors(ctx)
		events := must(engine.Subscribe(ctx, must(latest, err)))
		b.ReportMetric(cpuOf(func() {
			for must(0, engine.SetRules(ctx, rules)); len(ids) < tickets/10*9/10; {
				if e := must(events.Next(ctx)); e.Match != nil {
					ids = append(ids, e.Match.ID)
				}
			}
		})/float64(10*len(ids)), "match-µs")

		b.ReportMetric(cpuOf(func() {
			inParallel(len(ids), func(i int) error {
				_, err := engine.ReportResult(ctx, ids[i], domain.Result{Winner: new(0)})
				return err
			})
		})/float64(10*len(ids)), "result-µs")
		must(0, engine.Close())

		used := func(h store.Horizon) float64 {
			must(0, store.Unwrap(kept).Compact(ctx, h))
			copied := b.TempDir()
			must(0, Backup(ctx, dir, copied))
			return float64(must(os.Stat(filepath.Join(copied, databaseFile))).Size())
		}
		now := time.Now()
		withEvents := used(store.Horizon{Tickets: now})
		withMatches := used(store.Horizon{Tickets: now, Events: now})
		bare := used(store.Horizon{Matches: now, Events: now})
		b.ReportMetric((withEvents-withMatches)/float64(len(ids)), "events-B/match")
		b.ReportMetric((withMatches-bare)/float64(len(ids)), "disk-B/match")
		must(0, kept.Close())
	}
	b.ReportMetric(0, "ns/op")
}
