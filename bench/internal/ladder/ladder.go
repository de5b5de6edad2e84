// Package ladder plays a closed ladder against the real engine in virtual time. Its players have a hidden skill and
// send no MMR, so the engine matches them by the ratings that it has learned from their results.
package ladder

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// What the players are like. Skills are in MMR.
const (
	MeanSkill      = 1500
	SkillDeviation = 300
	SmurfSkill     = 2100
	// PartyEdge is what a team gains for each player of a party after its first.
	PartyEdge = 25
	// SkillPerDeviation is the lead over the rest of a match that shows as one standard deviation of performance.
	SkillPerDeviation = 400
	// habitDeviation is how far players' usual performances differ for reasons other than skill.
	habitDeviation = 0.3
	// friendDeviation is how far a player's skill is from that of their circle of friends.
	friendDeviation = 150
	// partyShare is how often a player takes along those of their friends who are resting.
	partyShare = 0.3

	gameSeconds     = 20
	mostRestSeconds = 80
	queueName       = "ladder"
)

// A Setup says who plays what.
type Setup struct {
	Queue *domain.Queue
	// The run ends once the Players have had so many Games each, on average.
	Players, Games int
	// So many Smurfs join, once the others have had SmurfsAfter games each. They play alone.
	Smurfs, SmurfsAfter int
	// AllInputs gives results their scores and performances.
	AllInputs bool
}

// A Record is what came of a run.
type Record struct {
	// Gaps has the mean true gap between two teams of a match, by how many games the players had had on average.
	// It leaves out the matches of smurfs.
	Gaps []float64
	// Smurfs has each smurf's standing after each of their games: the percentage of the players who are rated lower.
	// That compares across models, whose ratings are on scales of different widths.
	Smurfs [][]float64
}

type player struct {
	id           string
	skill, habit float64
	friends      []*player // themself too
	smurf        bool
	mmr          float64
	standings    []float64 // of a smurf
	// wakesAt is the second at which their rest ends, or 0 unless they are resting.
	wakesAt int
}

type ladder struct {
	Setup
	engine  *actors.Virtual
	random  *rand.Rand
	players map[string]*player
	smurfs  []*player

	now     int // in seconds
	wakes   map[int][]*player
	ends    map[int][]*domain.Match
	tickets int

	seatsPlayed   int
	gaps, matches []float64 // sums, by games a player
}

// Play runs a ladder. The same seed gives the same players, whatever the queue's rating model.
func Play(ctx context.Context, s Setup, seed uint64) (_ Record, err error) {
	l := &ladder{
		Setup: s, random: rand.New(rand.NewPCG(seed, 8)), players: map[string]*player{},
		wakes: map[int][]*player{}, ends: map[int][]*domain.Match{},
		gaps: make([]float64, s.Games), matches: make([]float64, s.Games),
	}
	l.engine, err = actors.StartVirtual(ctx, actors.Options{
		Rules:   domain.Rules{Queues: map[string]*domain.Queue{queueName: s.Queue}}.Clone(),
		Workers: 1, Logger: slog.Default(), KeepMatches: time.Minute,
	})
	if err != nil {
		return Record{}, err
	}
	defer func() { err = errors.Join(err, l.engine.Close()) }()
	l.populate()
	for l.games() < s.Games {
		if l.games() >= s.SmurfsAfter && l.smurfs == nil {
			l.admitSmurfs()
		}
		if err := l.step(ctx); err != nil {
			return Record{}, err
		}
	}
	return l.record(), nil
}

func (l *ladder) games() int { return l.seatsPlayed / l.Players }

// populate makes circles of friends, each as large as a party may be.
func (l *ladder) populate() {
	circleDeviation := math.Sqrt(SkillDeviation*SkillDeviation - friendDeviation*friendDeviation)
	for len(l.players) < l.Players {
		centre := MeanSkill + circleDeviation*l.random.NormFloat64()
		circle := make([]*player, min(l.Queue.MaxParty, l.Players-len(l.players)))
		for i := range circle {
			circle[i] = l.add(centre + friendDeviation*l.random.NormFloat64())
			circle[i].friends = circle
		}
	}
}

func (l *ladder) admitSmurfs() {
	for range l.Smurfs {
		smurf := l.add(SmurfSkill)
		smurf.smurf = true
		l.smurfs = append(l.smurfs, smurf)
	}
}

func (l *ladder) add(skill float64) *player {
	p := &player{id: "p" + strconv.Itoa(len(l.players)), skill: skill, habit: habitDeviation * l.random.NormFloat64()}
	l.players[p.id] = p
	l.rest(p)
	return p
}

func (l *ladder) rest(p *player) {
	p.wakesAt = l.now + 1 + l.random.IntN(mostRestSeconds)
	l.wakes[p.wakesAt] = append(l.wakes[p.wakesAt], p)
}

// step plays one second.
func (l *ladder) step(ctx context.Context) error {
	l.now++
	for _, m := range l.ends[l.now] {
		if err := l.finish(ctx, m); err != nil {
			return err
		}
	}
	at := population.Epoch.Add(time.Duration(l.now) * time.Second)
	var arrivals []domain.Arrival
	for _, p := range l.wakes[l.now] {
		if p.wakesAt == l.now { // or else a friend took them along
			arrivals = append(arrivals, domain.Arrival{TicketRequest: l.ticket(p), QueuedAt: at})
		}
	}
	delete(l.ends, l.now)
	delete(l.wakes, l.now)
	report, err := l.engine.Advance(ctx, at, arrivals)
	if err != nil {
		return err
	} else if len(report.Refused) > 0 {
		return report.Refused[0].Err
	}
	l.ends[l.now+gameSeconds] = report.Matches
	for _, t := range report.TimedOut {
		for _, p := range t.Players {
			l.rest(l.players[p.ID])
		}
	}
	return ctx.Err()
}

func (l *ladder) ticket(leader *player) domain.TicketRequest {
	l.tickets++
	t := domain.TicketRequest{ID: "t" + strconv.Itoa(l.tickets), Queue: queueName, Region: "EU"}
	party := []*player{leader}
	if len(leader.friends) > 1 && l.random.Float64() < partyShare {
		party = slices.DeleteFunc(slices.Clone(leader.friends), func(p *player) bool { return p.wakesAt == 0 })
	}
	for _, p := range party {
		p.wakesAt = 0
		t.Players = append(t.Players, domain.Player{ID: p.id, LatencyMS: 30})
	}
	return t
}

func (l *ladder) record() Record {
	var r Record
	for games, sum := range l.gaps {
		r.Gaps = append(r.Gaps, sum/l.matches[games])
	}
	for _, smurf := range l.smurfs {
		r.Smurfs = append(r.Smurfs, smurf.standings)
	}
	return r
}
