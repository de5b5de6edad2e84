package sim

import (
	"context"
	"math/rand/v2"
	"slices"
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

	resting map[population.Home][]*regular
	wakes   agenda[*regular]
	games   agenda[*game]
	tickets int

	seatsPlayed int
	learning    []Lesson
}

// A regular is one player of a loop.
type regular struct {
	population.Player
	// wakesAt is zero unless they are resting, at a place among those of their home.
	wakesAt time.Time
	place   int
}

// newLoop spreads the players' first tickets over one round of game and rest, as if they had been playing already.
func newLoop(s Setup, seed uint64) *loop {
	l := &loop{
		Setup:     s,
		random:    rand.New(rand.NewPCG(seed, 4)),
		generator: population.NewGenerator(s.Scenario.Population, s.Scenario.Union(s.Rules), seed),
		byID:      map[string]*regular{}, resting: map[population.Home][]*regular{},
	}
	round := (s.Scenario.Game.Min+s.Scenario.Game.Max)/2 + s.Scenario.Rest.Max
	n := s.Scenario.Players
	for i := range n {
		p := &regular{Player: l.generator.Player()}
		l.players = append(l.players, p)
		l.byID[p.ID] = p
		l.rest(p, population.Epoch.Add((round / time.Duration(n) * time.Duration(i)).Truncate(time.Millisecond)))
	}
	l.learn()
	return l
}

func (l *loop) rest(p *regular, until time.Time) {
	p.wakesAt = until
	p.place = len(l.resting[p.Home])
	l.resting[p.Home] = append(l.resting[p.Home], p)
	l.wakes.add(until, p)
}

func (l *loop) rouse(home population.Home, i int) *regular {
	resting := l.resting[home]
	p := resting[i]
	last := len(resting) - 1
	resting[last].place = i
	resting[i] = resting[last]
	l.resting[home] = resting[:last]
	p.wakesAt = time.Time{}
	return p
}

func (l *loop) arrivals(
	ctx context.Context, engine *actors.Virtual, until time.Time,
) (arrivals []domain.Arrival, err error) {
	// A game that ends in the coming step is reported at its start, so that its players can queue within it.
	for end, g := range l.games.due(until) {
		if err := l.finish(ctx, engine, g, end); err != nil {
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
		return nil, domain.ErrTooLarge.Errorf("the loop passed the limit of %d tickets after %v, as players whose "+
			"ticket ends unmatched queue again; shorten or thin it",
			scenario.MaxTickets, until.Sub(population.Epoch)).In("duration")
	}
	return arrivals, nil
}

// queue makes a player's ticket. Their party is drawn from those resting at their home.
func (l *loop) queue(leader *regular, at time.Time) domain.Arrival {
	l.tickets++
	a := domain.Arrival{QueuedAt: at, CancelAt: l.Scenario.CancelAfter.Deadline(l.random, at)}
	a.ID = "t" + strconv.Itoa(l.tickets)
	a.Queue = l.Scenario.Queue
	a.Region = leader.Region
	party := []population.Player{l.rouse(leader.Home, leader.place).Player}
	size := l.generator.PartySize()
	refused := 0 // in a row
	for len(party) < size && len(l.resting[leader.Home]) > 0 && refused < population.FriendTries {
		i := l.random.IntN(len(l.resting[leader.Home]))
		if l.generator.GetAlong(append(party, l.resting[leader.Home][i].Player)) {
			party = append(party, l.rouse(leader.Home, i).Player)
			refused = 0
		} else {
			refused++
		}
	}
	for _, p := range party {
		a.Players = append(a.Players, p.Member())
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
		l.quit(p.ID, at)
	}
}

func (l *loop) play(g *game) { l.games.add(g.end, g) }

func (l *loop) quit(player string, at time.Time) {
	l.rest(l.byID[player], at.Add(l.Scenario.Rest.Draw(l.random)))
}

// finish reports a game's result, and takes its players' new ratings from the engine.
func (l *loop) finish(ctx context.Context, engine *actors.Virtual, g *game, end time.Time) error {
	result := l.result(g.Match)
	result.Leavers = g.left
	changes, err := engine.ReportResult(ctx, g.ID, result)
	for _, team := range g.Teams {
		for _, seat := range slices.Concat(team.Players, team.Left) {
			if i := slices.IndexFunc(changes, func(c domain.RatingChange) bool { return c.Player == seat.ID }); i >= 0 {
				l.byID[seat.ID].rerate(l.Rules.Queues[g.Queue], seat.Role, changes[i])
			}
			l.seatsPlayed++
			if !slices.Contains(g.left, seat.ID) {
				l.quit(seat.ID, end)
			}
		}
	}
	l.learn()
	return err
}

// rerate moves a player's rating: all their roles together, or under rating_by_role the one that they played.
func (p *regular) rerate(q *domain.Queue, role string, change domain.RatingChange) {
	switch {
	case p.RoleOffsets == nil:
		p.MMR = change.After
	case !q.RatingByRole:
		p.MMR += change.After - change.Before
	default:
		// MMR stays the mean over the roles, which is what learning is measured by.
		moved := change.After - p.MMR - p.RoleOffsets[role]
		share := moved / float64(len(p.RoleOffsets))
		for other := range p.RoleOffsets {
			p.RoleOffsets[other] -= share
		}
		p.MMR += share
		p.RoleOffsets[role] += moved
	}
}

// result draws the places from hidden skill. A lone team plays an opponent at the queue's starting MMR.
func (l *loop) result(m *domain.Match) domain.Result {
	skills := make([]float64, len(m.Teams))
	for t, seat := range m.Seats {
		skills[t] += l.byID[seat.ID].Skill / float64(len(m.Teams[t].Players))
	}
	return population.Result(l.random, skills, l.Rules.Queues[m.Queue].StartMMR)
}
