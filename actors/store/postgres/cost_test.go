//go:build unix

package postgres

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// inParallel does some work for each number below n, from 256 clients, and returns how many it did a second.
func inParallel(n int, work func(i int)) float64 {
	var next atomic.Int64
	var clients sync.WaitGroup
	began := time.Now()
	for range 256 {
		clients.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	clients.Wait()
	return float64(n) / time.Since(began).Seconds()
}

// A stopwatch reports the processor time of this process and the server together, which other work on the machine does not add to.
type stopwatch struct {
	*testing.B
	server *servertest.Postgres
	last   time.Duration
}

// lap reports the time since the last lap, for each of n. Without a unit it only starts the next.
func (s *stopwatch) lap(n int, unit string) {
	var own syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
	now := time.Duration(own.Utime.Nano()+own.Stime.Nano()) + s.server.CPU()
	if unit != "" {
		s.ReportMetric(float64((now-s.last).Microseconds())/float64(n), unit)
	}
	s.last = now
}

// BenchmarkCosts measures what sizing needs, with 50,000 solo tickets waiting in one region.
func BenchmarkCosts(b *testing.B) {
	const tickets = 50_000
	server, ctx, rules := servertest.StartPostgres(b), b.Context(), domain.DefaultRules()
	rules.Queues["ranked"].Tick, rules.Queues["ranked"].Timeout = time.Hour, 24*time.Hour
	roles := rules.Queues["ranked"].Roles
	for b.Loop() {
		options := actors.Options{Store: opened(b, server.NewDatabase(b)), Rules: rules}
		engine := must(actors.Start(ctx, options))
		watch := &stopwatch{B: b, server: server}
		watch.lap(0, "")
		b.ReportMetric(inParallel(tickets, func(i int) {
			player := domain.Player{ID: fmt.Sprint("player-", i), MMR: new(float64(500 + i%1999)), LatencyMS: float64(10 + i%97), PrimaryRole: roles[i%len(roles)]}
			_, _, err := engine.CreateTicket(ctx, domain.TicketRequest{Region: "KR", Players: []domain.Player{player}})
			must(0, err)
		}), "creates/s")
		watch.lap(tickets, "create-µs")
		must(0, engine.Close())

		var size float64
		must(0, store.Unwrap(options.Store).(shared).db.pool.QueryRow(ctx,
			"SELECT sum(pg_total_relation_size(tablename::text))::float8 FROM pg_tables WHERE schemaname = 'muster'").Scan(&size))
		b.ReportMetric(size/tickets, "disk-B/ticket")

		before, began := liveHeap(), time.Now()
		watch.lap(0, "")
		engine = must(actors.Start(ctx, options))
		b.ReportMetric(tickets/time.Since(began).Seconds(), "loaded/s")
		watch.lap(tickets, "load-µs")
		b.ReportMetric((liveHeap()-before)/tickets, "heap-B/ticket")
		if waiting := must(engine.Queues(ctx))[0].Tickets; waiting != tickets {
			b.Fatalf("%d of %d tickets came back", waiting, tickets)
		}

		live := must(store.Unwrap(options.Store).ListTickets(ctx, store.Filter{Limit: tickets / 5}))
		watch.lap(0, "")
		b.ReportMetric(inParallel(len(live), func(i int) { must(engine.CancelTicket(ctx, live[i].ID)) }), "cancels/s")
		watch.lap(len(live), "cancel-µs")
		measureGames(watch, engine, tickets-len(live))
		must(0, engine.Close())
	}
	b.ReportMetric(0, "ns/op")
}

// measureGames lets the waiting tickets match, from a reload on, and reports the result of each match.
func measureGames(b *stopwatch, engine *actors.Engine, waiting int) {
	ctx, rules, began, left := b.Context(), engine.Rules(), time.Now(), waiting
	rules.Queues["ranked"].Tick = 100 * time.Millisecond
	must(0, engine.SetRules(ctx, rules))
	servertest.Await(b, "nine in ten are matched", func() bool {
		left = must(engine.Queues(ctx))[0].Tickets
		return left < waiting/10
	})
	b.ReportMetric(float64(waiting-left)/time.Since(began).Seconds(), "matched/s")
	b.lap(waiting-left, "match-µs")
	rules.Queues["ranked"].Tick = time.Hour // so that the results have the store to themselves
	must(0, engine.SetRules(ctx, rules))
	var matches []domain.Match
	for filter, more := (actors.Filter{Limit: 1000}), true; more; more = filter.After != "" {
		page, next, err := engine.Matches(ctx, filter)
		matches, filter.After = append(matches, must(page, err)...), next
	}
	b.lap(0, "")
	b.ReportMetric(inParallel(len(matches), func(i int) { must(engine.ReportResult(ctx, matches[i].ID, domain.Result{Winner: new(0)})) }), "results/s")
	b.lap(len(matches), "result-µs")
}
