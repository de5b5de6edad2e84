package sim

import (
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// A backlog holds the recorded tickets that came while one of their players was still waiting, as
// happens under slower rules than those of the recording. Each is queued when the earlier waits end.
// A nil backlog holds nothing, for players who are made up.
type backlog struct {
	// stride is how often waits are looked at while a ticket is held.
	stride time.Duration
	held   int
	// lines has each player's held tickets, oldest first, and live counts their tickets in the engine.
	lines map[string][]*domain.Arrival
	live  map[string]int
	// changed lists the players whose oldest ticket may be free to go.
	changed  []string
	released int
}

func newBacklog(tick time.Duration) *backlog {
	stride := min(max(tick, 100*time.Millisecond), time.Second)
	return &backlog{stride: stride, lines: map[string][]*domain.Arrival{}, live: map[string]int{}}
}

func (b *backlog) empty() bool { return b == nil || b.held == 0 }

// horizon is how far the clock may go towards a time without passing the end of a wait by much.
func (b *backlog) horizon(now, to time.Time) time.Time {
	if b.empty() {
		return to
	}
	next := now.Add(b.stride - time.Duration(now.UnixNano())%b.stride)
	if next.Before(to) {
		return next
	}
	return to
}

// order returns what the engine is to be given: the held tickets that are free by now,
// and then those arrivals whose players have none held.
func (b *backlog) order(arrivals []domain.Arrival, now time.Time) []domain.Arrival {
	if b.empty() {
		return arrivals
	}
	due := b.release(now)
	for _, a := range arrivals {
		if slices.ContainsFunc(a.Players, func(p domain.Player) bool { return len(b.lines[p.ID]) > 0 }) {
			b.hold(a)
		} else {
			due = append(due, a)
		}
	}
	return due
}

func (b *backlog) hold(a domain.Arrival) {
	b.held++
	for _, p := range a.Players {
		b.lines[p.ID] = append(b.lines[p.ID], &a)
		b.changed = append(b.changed, p.ID)
	}
}

// release takes out the tickets that are first in the line of each of their players, none of whom is waiting.
// They are queued now, and give up after as long as they were recorded to.
func (b *backlog) release(now time.Time) (due []domain.Arrival) {
	changed := b.changed
	going := map[string]bool{}
	b.changed = nil
	for _, player := range changed {
		if len(b.lines[player]) == 0 {
			continue
		}
		a := b.lines[player][0]
		busy := func(p domain.Player) bool { return b.live[p.ID] > 0 || going[p.ID] || b.lines[p.ID][0] != a }
		if slices.ContainsFunc(a.Players, busy) {
			continue
		}
		for _, p := range a.Players {
			going[p.ID] = true
			b.lines[p.ID] = b.lines[p.ID][1:]
			b.changed = append(b.changed, p.ID) // in case the engine refuses it
		}
		if !a.CancelAt.IsZero() {
			a.CancelAt = now.Add(a.CancelAt.Sub(a.QueuedAt))
		}
		a.QueuedAt = now
		due = append(due, *a)
	}
	b.held -= len(due)
	b.released += len(due)
	return due
}

// sift holds the arrivals that were refused for a busy player, and drops those that repeat a ticket.
// It returns the rest, and their refusals.
func (b *backlog) sift(arrivals []domain.Arrival, refusals []actors.Refusal) ([]domain.Arrival, []actors.Refusal) {
	if b == nil || len(refusals) == 0 {
		return arrivals, refusals
	}
	var rest []domain.Arrival
	var refused []actors.Refusal
	for i, a := range arrivals {
		if len(refusals) == 0 || refusals[0].Arrival != i {
			rest = append(rest, a)
			continue
		}
		err := refusals[0].Err
		refusals = refusals[1:]
		if errors.Is(err, domain.ErrPlayerBusy) {
			b.hold(a)
		} else if err != nil {
			refused = append(refused, actors.Refusal{Arrival: len(rest), Err: err})
			rest = append(rest, a)
		}
	}
	return rest, refused
}

// begin notes that the engine has taken a ticket of these players.
func (b *backlog) begin(players []domain.Player) {
	if b == nil {
		return
	}
	for i := range players {
		b.live[players[i].ID]++
	}
}

// end notes that a party's wait is over.
func (b *backlog) end(party []Visit) {
	if b == nil {
		return
	}
	for i := range party {
		player := party[i].Player
		b.live[player]--
		if b.live[player] == 0 {
			delete(b.live, player)
		}
		if len(b.lines[player]) > 0 {
			b.changed = append(b.changed, player)
		}
	}
}
