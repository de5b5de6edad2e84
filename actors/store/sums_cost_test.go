//go:build linux

// Package store_test has the benchmarks that treat both databases alike.
package store_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/actors/internal/tally"
	"github.com/muster/muster/actors/store/postgres"
	"github.com/muster/muster/actors/store/sqlite"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

var quiet = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A database is a new store, and the processor time of its server if it has one.
type database struct {
	store.Store
	serverCPU func() time.Duration
}

func eachDatabase(b *testing.B, measure func(b *testing.B, open func() database)) {
	b.Run("sqlite", func(b *testing.B) {
		measure(b, func() database {
			kept := must(sqlite.Open(b.TempDir()))
			b.Cleanup(func() { _ = kept.Close() })
			return database{store.Unwrap(kept), func() time.Duration { return 0 }}
		})
	})
	b.Run("postgres", func(b *testing.B) {
		measure(b, func() database {
			server := servertest.StartPostgres(b)
			kept := must(postgres.Open(b.Context(), server.NewDatabase(b)))
			b.Cleanup(func() { _ = kept.Close() })
			return database{store.Unwrap(kept), server.CPU}
		})
	})
}

func cpuOf(clock int32, work func()) time.Duration {
	var before, after unix.Timespec
	must(0, unix.ClockGettime(clock, &before))
	work()
	must(0, unix.ClockGettime(clock, &after))
	return time.Duration(after.Nano() - before.Nano())
}

// BenchmarkSums measures the share of the sums in the processor time of creating, matching and rating tickets.
// Two whole runs differ by more than that share. So it records the commits of one, and makes each again in
// two stores by turns: one with all that the sums add, and one without.
func BenchmarkSums(b *testing.B) {
	for _, load := range []struct{ clients, tickets int }{{256, 20_000}, {16, 10_000}, {1, 4_000}} {
		b.Run(fmt.Sprint("clients=", load.clients), func(b *testing.B) {
			eachDatabase(b, func(b *testing.B, open func() database) {
				var cycle, added time.Duration
				for b.Loop() {
					db := open()
					recorded := &recorder{Store: db}
					cycle -= db.serverCPU()
					cycle += cpuOf(unix.CLOCK_PROCESS_CPUTIME_ID, func() { play(b.Context(), recorded, load.clients, load.tickets) })
					cycle += db.serverCPU()
					added += costOfSums(b.Context(), recorded.batches, open(), open())
				}
				b.ReportMetric(float64(cycle.Microseconds())/float64(b.N*load.tickets), "cycle-µs/ticket")
				b.ReportMetric(100*float64(added)/float64(cycle-added), "sums-%")
				b.ReportMetric(0, "ns/op")
			})
		})
	}
}

type recorder struct {
	store.Store
	mu      sync.Mutex
	batches []store.Batch
}

func (r *recorder) Commit(ctx context.Context, b *store.Batch) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.Store.Commit(ctx, b)
	if err == nil {
		r.batches = append(r.batches, *b)
	}
	return err
}

// play spreads solo tickets over four regions of the built-in rules, until nine in ten have played.
func play(ctx context.Context, kept store.Store, clients, tickets int) {
	rules := domain.DefaultRules()
	q := rules.Queues["ranked"]
	q.Tick = 100 * time.Millisecond
	engine := must(actors.Start(ctx, actors.Options{Store: store.Wrap(kept), Rules: rules, Logger: quiet}))
	events := must(engine.Subscribe(ctx, 0))
	var all errgroup.Group
	all.SetLimit(1 + clients)
	all.Go(func() error { return reportResults(ctx, engine, events, clients, tickets/10*9/10) })
	for i := range tickets {
		all.Go(func() error {
			player := domain.Player{
				ID: fmt.Sprint("player-", i), MMR: new(1400 + float64(i*7919%200)), LatencyMS: 30, PrimaryRole: q.Roles[i%len(q.Roles)],
			}
			_, _, err := engine.CreateTicket(ctx, domain.TicketRequest{Region: fmt.Sprint("R", i%4), Players: []domain.Player{player}})
			return err
		})
	}
	must(0, all.Wait())
	must(0, engine.Close())
	must(0, kept.Compact(ctx, store.Horizon{}))
}

func reportResults(ctx context.Context, engine *actors.Engine, events *actors.Subscription, servers, matches int) error {
	var all errgroup.Group
	all.SetLimit(servers)
	for matches > 0 {
		if m := must(events.Next(ctx)).Match; m != nil && m.State == domain.MatchReady {
			matches--
			all.Go(func() error {
				_, err := engine.ReportResult(ctx, m.ID, domain.Result{Winner: new(0)})
				return err
			})
		}
	}
	return all.Wait()
}

func costOfSums(ctx context.Context, batches []store.Batch, with, without database) (added time.Duration) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var summedFirst bool
	compare := func(summed, plain func() error) {
		turns := [2]func(){
			func() { added += cpuOf(unix.CLOCK_THREAD_CPUTIME_ID, func() { must(0, summed()) }) },
			func() { added -= cpuOf(unix.CLOCK_THREAD_CPUTIME_ID, func() { must(0, plain()) }) },
		}
		summedFirst = !summedFirst
		if !summedFirst {
			turns[0], turns[1] = turns[1], turns[0]
		}
		turns[0]()
		turns[1]()
	}
	added -= with.serverCPU() - without.serverCPU()
	for _, plain := range batches {
		plain.Fences, plain.Sums = nil, nil
		summed := plain
		compare(func() error {
			summed.Sums = tally.Of(summed.Changes, 1)
			return with.Commit(ctx, &summed)
		}, func() error { return without.Commit(ctx, &plain) })
	}
	// Filing players would drown the fold, so it goes first.
	for _, db := range []database{with, without} {
		if noted, ok := db.Store.(interface{ File(context.Context) error }); ok {
			must(0, noted.File(ctx))
		}
	}
	compare(func() error { return with.Compact(ctx, store.Horizon{}) }, func() error { return without.Compact(ctx, store.Horizon{}) })
	return added + with.serverCPU() - without.serverCPU()
}

// BenchmarkQuarter reads the report of 90 days by the hour, as JSON. Each of 40 regions has had
// 1,000 players an hour. Processor time is that of this process and the server together.
func BenchmarkQuarter(b *testing.B) {
	const regions, hours = 40, 90 * 24
	var hour sums.Sums
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		hour.AddWait(30*random.ExpFloat64(), 1)
		hour.AddResult(0.5+random.Float64()/4, float64(random.IntN(2)), 1)
		hour[sums.Tickets]++
	}
	packed := hour.Pack()
	eachDatabase(b, func(b *testing.B, open func() database) {
		ctx, db, now := b.Context(), open(), sums.HourOf(time.Now())
		for region := range regions {
			var batch store.Batch
			for ago := range hours {
				key := sums.Key{Hour: now.Add(-time.Duration(ago) * time.Hour), Queue: "ranked", Region: fmt.Sprint("R", region)}
				batch.Sums = append(batch.Sums, sums.Part{Key: key, Sums: packed})
			}
			must(0, db.Commit(ctx, &batch))
			must(0, db.Compact(ctx, store.Horizon{}))
		}
		engine := must(actors.Start(ctx, actors.Options{Store: store.Wrap(db.Store), Logger: quiet}))
		defer engine.Close()
		cpu := -db.serverCPU()
		for b.Loop() {
			cpu += cpuOf(unix.CLOCK_PROCESS_CPUTIME_ID, func() {
				report := must(engine.Report(ctx, domain.ReportQuery{}))
				must(json.Marshal(report))
				if report.Total.Tickets != 1000*regions*hours {
					b.Fatalf("it counts %d tickets", report.Total.Tickets)
				}
			})
		}
		b.ReportMetric(float64((cpu+db.serverCPU()).Milliseconds())/float64(b.N), "cpu-ms/op")
		b.ReportMetric(float64(must(db.Store.(store.OnDisk).Disk(ctx)).Used)/regions/1e6, "disk-MB/region")
	})
}
