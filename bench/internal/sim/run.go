package sim

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/muster/muster/actors"
)

// dice decide what happens in games.
type dice struct{ lengths, leaving *rand.Rand }

func (r *recorder) run(ctx context.Context, players crowd, seed uint64) error {
	engine, err := r.start(ctx)
	if err != nil {
		return err
	}
	defer engine.Close()
	random := dice{rand.New(rand.NewPCG(seed, 3)), rand.New(rand.NewPCG(seed, 7))}
	step := max(time.Second, r.Scenario.Duration/mostSteps)
	steps := int((r.Scenario.Duration-1)/step) + 1
	for done := range steps {
		r.tell(done, steps)
		now := r.epoch.Add(min(time.Duration(done+1)*step, r.Scenario.Duration))
		if err := r.step(ctx, engine, players, now, random); err != nil {
			return err
		}
	}
	// The steps grow, since most tickets go early and the last may wait for days.
	for ; r.drains && (engine.Waiting() > 0 || !r.backlog.empty()); step += step / 8 {
		if err := r.step(ctx, engine, players, engine.Now().Add(step), random); err != nil {
			return err
		}
	}
	r.tell(steps, steps)
	return r.close(ctx, engine)
}

// start returns an engine with no ready check, since every simulated player would accept at once.
func (r *recorder) start(ctx context.Context) (*actors.Virtual, error) {
	rules := r.Rules.Clone()
	var longestOffer time.Duration
	for _, q := range r.Scenario.QueuesIn(rules) {
		longestOffer = max(longestOffer, q.Backfill.Auto)
		q.ReadyCheck = 0
		if r.drains { // a trace does not say when its games ended, only that its players came back
			q.RefuseInMatch = false
		}
		if r.waiver.queue != nil {
			r.waiver.queue(q)
		}
	}
	options := actors.Options{
		Rules: rules, Workers: 1, Logger: slog.Default(), KeepMatches: time.Minute, ResultTimeout: time.Minute,
	}
	if r.Scenario.Players > 0 || r.Scenario.LeaversPct > 0 {
		options.ResultTimeout += r.Scenario.Game.Max
	} else {
		options.ResultTimeout += longestOffer
	}
	return actors.StartVirtual(ctx, options)
}

func (r *recorder) step(ctx context.Context, engine *actors.Virtual, players crowd, now time.Time, random dice) error {
	if err := r.letLeave(ctx, engine, players); err != nil {
		return err
	}
	for reached := false; !reached; {
		until := r.backlog.horizon(engine.Now(), now)
		if err := r.advance(ctx, engine, players, until, random); err != nil {
			return err
		}
		reached = until.Equal(now)
	}
	r.count(now)
	if r.Scenario.RecordQueue {
		return r.Line.look(ctx, engine, r.Scenario.Queue, now.Sub(r.epoch))
	}
	return ctx.Err()
}

// advance gives the engine the tickets up to a time, and records what came of all tickets by then.
func (r *recorder) advance(
	ctx context.Context, engine *actors.Virtual, players crowd, now time.Time, random dice,
) error {
	arrivals, err := players.arrivals(ctx, engine, now)
	if err != nil {
		return err
	}
	for i := 0; i < len(arrivals) && r.chooser != nil; i++ {
		r.chooser.Choose(&arrivals[i].TicketRequest)
	}
	arrivals = r.backlog.order(arrivals, engine.Now())
	report, err := engine.Advance(ctx, now, r.waiver.tickets(r.Rules, arrivals))
	if err != nil {
		return err
	}
	arrivals, refusals := r.backlog.sift(arrivals, report.Refused)
	r.arrive(arrivals, refusals)
	for _, refusal := range refusals {
		players.refuse(&arrivals[refusal.Arrival].TicketRequest, now)
	}
	for _, t := range slices.Concat(report.Cancelled, report.TimedOut) {
		r.leave(t)
		players.leave(&t.TicketRequest, t.EndedAt)
	}
	for _, m := range report.Matches {
		r.match(m)
		players.play(r.begin(m, m.MatchedAt.Add(r.Scenario.Game.Draw(random.lengths)), random.leaving))
	}
	for _, m := range report.Updated {
		r.join(m, players)
	}
	return ctx.Err()
}
