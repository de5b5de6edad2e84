package sim

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// A game is a match that is being played.
type game struct {
	*domain.Match // as the engine last showed it
	end           time.Time
	left          []string
	seats         int // of a full match
	// So many have been playing since a time, up to which the record has their seat-time.
	playing int
	since   time.Time
}

// An exit is a player who leaves a game before its end.
type exit struct {
	*game
	player string
}

// SeatTime sets how long the seats of running games were empty against how long there were any, after the warm-up.
type SeatTime struct {
	EmptyS, AllS float64
	Leavers      int
}

// begin starts a match's game, and draws who will leave it and when.
func (r *recorder) begin(m *domain.Match, end time.Time, leaving *rand.Rand) *game {
	g := &game{Match: m, end: end, since: m.MatchedAt}
	for _, seat := range m.Seats {
		g.playing++
		if r.Scenario.LeaversPct > 0 && 100*leaving.Float64() < r.Scenario.LeaversPct {
			r.exits.add(m.MatchedAt.Add(time.Duration(leaving.Float64()*float64(end.Sub(m.MatchedAt)))), exit{g, seat.ID})
		}
	}
	g.seats = g.playing + m.OpenSeats
	r.games[m.ID] = g
	r.present.Playing += g.playing
	r.gameEnds.add(end, g)
	return g
}

// seat adds players to a game at a time, or takes them away.
func (r *recorder) seat(g *game, players int, at time.Time) {
	if from := slices.MaxFunc([]time.Time{g.since, r.epoch.Add(r.Scenario.WarmUp)}, time.Time.Compare); at.After(from) {
		seconds := min(at.Sub(from), max(g.end.Sub(from), 0)).Seconds()
		r.SeatTime.EmptyS += seconds * float64(g.seats-g.playing)
		r.SeatTime.AllS += seconds * float64(g.seats)
		g.since = at
	}
	g.playing += players
	r.present.Playing += players
}

// letLeave has each game's server report who has left by now, and offer their seats until the game's end.
func (r *recorder) letLeave(ctx context.Context, engine *actors.Virtual, players crowd) error {
	for at, e := range r.exits.due(engine.Now()) {
		if r.games[e.ID] == nil {
			continue // it has ended within the same step
		}
		e.left = append(e.left, e.player)
		if at.Sub(r.epoch) >= r.Scenario.WarmUp {
			r.SeatTime.Leavers++
		}
		r.seat(e.game, -1, at)
		players.quit(e.player, engine.Now())
		if rest := e.end.Sub(engine.Now()); r.offers(r.Rules.Queues[e.Queue]) && rest >= time.Second {
			m, err := engine.Backfill(ctx, e.ID, []string{e.player}, rest)
			if err != nil {
				return err
			}
			e.Match = &m
		}
	}
	return nil
}

func (r *Record) offers(q *domain.Queue) bool {
	return !r.waiver.backfill && q.Search == domain.SearchCredit
}

// join notes the players whom a running match has gained. Those who come as it ends are free again at once.
func (r *recorder) join(m *domain.Match, players crowd) {
	g := r.games[m.ID]
	var joiners []domain.Seat
	for _, seat := range m.Seats {
		if r.party(seat.Ticket) != nil && !seat.JoinedAt.IsZero() {
			joiners = append(joiners, *seat)
		}
	}
	r.admit(m, joiners)
	for _, seat := range joiners {
		if g == nil {
			players.quit(seat.ID, seat.JoinedAt)
		} else {
			g.Match = m
			r.seat(g, 1, seat.JoinedAt)
		}
	}
}

// WithoutBackfill runs the same players again with no seat ever offered. It returns nil if none could be in this run.
func (r *Record) WithoutBackfill(ctx context.Context) (*Record, error) {
	fills := func(q *domain.Queue) bool { return r.offers(q) && (r.Scenario.LeaversPct > 0 || q.Backfill.Auto > 0) }
	if !slices.ContainsFunc(r.Queues(), fills) {
		return nil, nil
	}
	return r.without(ctx, waiver{backfill: true, queue: func(q *domain.Queue) { q.Backfill.Auto = 0 }})
}
