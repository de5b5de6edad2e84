package sim

import (
	"context"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/domain"
)

// A loop is players who queue, play, rest and queue again.
type loop struct {
	Setup
	random    *rand.Rand
	generator *population.Generator
	players   []*regular
	byID      map[string]*regular

	resting map[string][]*regular // by region
	wakes   agenda[*regular]
	games   agenda[*domain.Match]
	tickets int

	seatsPlayed int
	learning    []Lesson
}

// A regular is one player of a loop.
type regular struct {
	population.Player
	// wakesAt is zero unless they are resting, at a place among those of their region.
	wakesAt time.Time
	place   int
}

// newLoop spreads the players' first tickets over one round of game and rest, as if they had been playing already.
func newLoop(s Setup, seed uint64) *loop {
	l := &loop{
		Setup: s, random: rand.New(rand.NewPCG(seed, 4)), generator: population.NewGenerator(s.Scenario.Population, s.Queue(), seed),
		byID: map[string]*regular{}, resting: map[string][]*regular{},
	}
	round, n := (s.Scenario.Game.Min+s.Scenario.Game.Max)/2+s.Scenario.Rest.Max, s.Scenario.Players
	for i := range n {
		p := &regular{Player: l.generator.Player()}
		l.players, l.byID[p.ID] = append(l.players, p), p
		l.rest(p, population.Epoch.Add((round / time.Duration(n) * time.Duration(i)).Truncate(time.Millisecond)))
	}
	l.learn()
	return l
}

func (l *loop) rest(p *regular, until time.Time) {
	p.wakesAt, p.place = until, len(l.resting[p.Region])
	l.resting[p.Region] = append(l.resting[p.Region], p)
	l.wakes.add(until, p)
}

func (l *loop) rouse(region string, i int) *regular {
	resting := l.resting[region]
	p, last := resting[i], len(resting)-1
	resting[last].place = i
	p.wakesAt, resting[i], l.resting[region] = time.Time{}, resting[last], resting[:last]
	return p
}

func (l *loop) arrivals(ctx context.Context, engine *actors.Virtual, until time.Time) (arrivals []domain.Arrival, err error) {
	// A game that ends in the coming step is reported at its start, so that its players can queue within it.
	for end, m := range l.games.due(until) {
		if err := l.finish(ctx, engine, m, end); err != nil {
			return nil, err
		}
	}
	earliest := engine.Now().Add(time.Millisecond)
	for at, p := range l.wakes.due(until) {
		if !p.wakesAt.Equal(at) {
			continue // a friend took them along
		} else if at.Before(earliest) && !earliest.After(until) {
			at = earliest
		}
		arrivals = append(arrivals, l.queue(p, at))
	}
	if l.tickets > scenario.MaxTickets {
		return nil, domain.ErrTooLarge.Errorf("the loop passed the limit of %d tickets after %v, as players whose ticket ends unmatched queue again; shorten or thin it",
			scenario.MaxTickets, until.Sub(population.Epoch)).In("duration")
	}
	return arrivals, nil
}

// queue makes a player's ticket. Their party is drawn from those resting in their region.
func (l *loop) queue(leader *regular, at time.Time) domain.Arrival {
	l.tickets++
	a := domain.Arrival{QueuedAt: at, CancelAt: l.Scenario.CancelAfter.Deadline(l.random, at)}
	a.ID, a.Queue, a.Region = "t"+strconv.Itoa(l.tickets), l.Scenario.Queue, leader.Region
	a.Players = append(a.Players, l.rouse(a.Region, leader.place).Member())
	for size := l.generator.PartySize(); len(a.Players) < size && len(l.resting[a.Region]) > 0; {
		a.Players = append(a.Players, l.rouse(a.Region, l.random.IntN(len(l.resting[a.Region]))).Member())
	}
	return a
}

// refuse retires the players whom the rules would refuse every time. Their friends queue again.
func (l *loop) refuse(t *domain.TicketRequest, at time.Time) {
	for i := range t.Players {
		alone := *t
		alone.Players = t.Players[i : i+1]
		if _, err := l.Rules.Normalise(alone); err == nil {
			l.leave(&alone, at)
		}
	}
}

func (l *loop) leave(t *domain.TicketRequest, at time.Time) {
	for _, p := range t.Players {
		l.rest(l.byID[p.ID], at.Add(l.Scenario.Rest.Draw(l.random)))
	}
}

func (l *loop) play(m *domain.Match, end time.Time) { l.games.add(end, m) }

// finish reports a game's result, and takes its players' new ratings from the engine.
func (l *loop) finish(ctx context.Context, engine *actors.Virtual, m *domain.Match, end time.Time) error {
	changes, err := engine.ReportResult(ctx, m.ID, l.result(m))
	for _, change := range changes {
		l.byID[change.Player].MMR = change.After
	}
	for _, team := range m.Teams {
		for _, seat := range team.Players {
			l.rest(l.byID[seat.ID], end.Add(l.Scenario.Rest.Draw(l.random)))
			l.seatsPlayed++
		}
	}
	l.learn()
	return err
}

// result draws the winner from hidden skill. A lone team plays an opponent at the queue's starting MMR.
func (l *loop) result(m *domain.Match) domain.Result {
	skill := [2]float64{1: l.Queue().StartMMR}
	for i, team := range m.Teams {
		skill[i] = 0
		for _, seat := range team.Players {
			skill[i] += l.byID[seat.ID].Skill / float64(len(team.Players))
		}
	}
	switch {
	case population.Wins(l.random, skill[0], skill[1]):
		return domain.Result{Winner: new(0)}
	case len(m.Teams) == 1:
		return domain.Result{Outcome: domain.OutcomeLoss}
	}
	return domain.Result{Winner: new(1)}
}
